"""What a rehearsal found, as text and as data."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from classroom.rehearsal.exchange import Exchange
from classroom.rehearsal.faults import Fault
from goldfish.messages.tokens import message_tokens, text_tokens
from goldfish.rules.words import listed
from goldfish.support.text import harmless, plural, shorten

FORMAT_VERSION = 1
WIDTH = 100
LONGEST_QUOTATION = 280
EXIT_SOUND, EXIT_FAULTY, EXIT_UNFINISHED = 0, 1, 2
NO_REQUEST = (
    "It may have an address of its own: have it read OLLAMA_HOST, OPENAI_BASE_URL or "
    "ANTHROPIC_BASE_URL, as the vendors' packages do when they are given none."
)


@dataclass
class Report:
    """`stopped` says why the rehearsal could not be finished, and is empty if it was."""

    exchanges: list[Exchange]
    faults: list[Fault]
    notes: list[str]
    stopped: str = ""
    last_output: str = ""
    scenes: dict[Exchange, str] = field(default_factory=dict)
    asides: set[Exchange] = field(default_factory=set)
    printed: set[Exchange] = field(default_factory=set)  # the program showed their replies
    has_hung: bool = False
    outlives_its_input: bool = False

    @property
    def errors(self) -> list[Fault]:
        return [each for each in self.faults if each.severity == "error"]

    @property
    def exit_status(self) -> int:
        if self.errors:
            return EXIT_FAULTY
        return EXIT_UNFINISHED if self.stopped else EXIT_SOUND

    @property
    def summary(self) -> str:
        calls = plural(len(self.exchanges), "call")
        if self.errors:
            return f"{plural(len(self.errors), 'fault')} in {calls}. {self.stopped}".strip()
        if self.stopped:
            return f"Could not rehearse. {self.stopped}"
        return f"No fault in {calls}."

    def call_lines(self) -> list[str]:
        return [
            call_line(each, self.exchanges[:place], each in self.asides)
            for place, each in enumerate(self.exchanges)
        ]

    def as_text(self, *, with_calls: bool = True) -> str:
        parts = ["\n".join(self.call_lines())] if with_calls else []
        parts += map(fault_text, self.faults)
        parts.append("\n".join(_wrapped(f"Note: {note}") for note in self.notes))
        if self.last_output:
            parts.append("The program's last output:\n" + textwrap.indent(self.last_output, "  | "))
        parts.append(_wrapped(self.summary))
        return harmless("\n\n".join(filter(None, parts)))

    def as_json(self) -> dict[str, Any]:
        return {
            "version": FORMAT_VERSION,
            "summary": self.summary,
            "stopped": self.stopped,
            "hung": self.has_hung,
            "outlives_its_input": self.outlives_its_input,
            "faults": [_fault_as_json(each) for each in self.faults],
            "notes": self.notes,
            "last_output": self.last_output,
            "calls": [self._call_as_json(each) for each in self.exchanges],
        }

    def _call_as_json(self, exchange: Exchange) -> dict[str, Any]:
        reply = exchange.reply
        return {
            "call": exchange.number,
            "scene": self.scenes.get(exchange, ""),
            "extra": exchange in self.asides,
            "format": exchange.form,
            "streamed": exchange.is_streamed,
            "tools": list(exchange.tools),
            "printed": exchange in self.printed,
            "tokens": exchange.tokens,
            "resent_tokens": resent_tokens(exchange, self.exchanges[: exchange.number - 1]),
            "messages": exchange.messages,
            "reply": reply and {"text": reply.text, "tool_calls": reply.tool_calls},
        }


def unspoken_note(paths: list[str]) -> list[str]:
    if not paths:
        return []
    named = listed([shorten(path, 60) for path in dict.fromkeys(paths)])
    return [f"The program asked for {named}, which a rehearsal does not serve."]


def resent_tokens(exchange: Exchange, earlier: Sequence[Exchange]) -> int:
    """Estimate the tokens that one of the last few calls had sent too, or had got as its reply."""
    recent = earlier[-4:]
    sent = {repr(message) for each in recent for message in each.messages}
    replies = {entry.index for each in recent for entry in exchange.holders_of(each.mark)}
    new = sum(
        message_tokens(exchange.drawable[index])
        for index, message in enumerate(exchange.messages)
        if repr(message) not in sent and index not in replies
    )
    if all(each.prompt_beside != exchange.prompt_beside for each in recent):
        new += text_tokens(exchange.prompt_beside)
    is_all_new = new == sum(map(message_tokens, exchange.drawable)) + text_tokens(
        exchange.prompt_beside
    )
    return 0 if is_all_new else exchange.tokens - new


def call_line(exchange: Exchange, earlier: Sequence[Exchange], is_aside: bool = False) -> str:
    share = resent_tokens(exchange, earlier) / max(exchange.tokens, 1)
    messages, tokens = plural(len(exchange.messages), "message"), plural(exchange.tokens, "token")
    line = f"call {exchange.number:>2}: {messages:>12}, {tokens:>13}, {share:>4.0%} resent"
    if exchange.reply is None:
        return f"{line}; made to fail"
    if calls := exchange.reply.tool_calls:
        return f"{line}; got {plural(len(calls), 'tool call')}"
    return f"{line}; an extra call" if is_aside else line


def fault_heading(fault: Fault) -> str:
    place = "" if fault.index is None else f", messages[{fault.index}]"
    again = f" (and in {plural(fault.calls - 1, 'later call')})" if fault.calls > 1 else ""
    kind = "Fault" if fault.severity == "error" else "Warning"
    return f"{kind} in call {fault.exchange.number}{place}: {fault.code}{again}"


def fault_lines(fault: Fault) -> list[str]:
    evidence = [("Said", fault.said), ("Came back", fault.came_back)]
    return [
        fault.cause,
        *(f"{label}: {shorten(text, LONGEST_QUOTATION)}" for label, text in evidence if text),
        f"{fault.fix} See lesson {fault.lesson}.",
    ]


def fault_text(fault: Fault) -> str:
    return "\n".join([fault_heading(fault), *(_wrapped(line, "  ") for line in fault_lines(fault))])


def _fault_as_json(fault: Fault) -> dict[str, Any]:
    fields = {name: value for name, value in vars(fault).items() if name != "exchange"}
    return fields | {"call": fault.exchange.number}


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=indent,
        subsequent_indent=indent + "  ",
        break_on_hyphens=False,
        break_long_words=False,
    )
