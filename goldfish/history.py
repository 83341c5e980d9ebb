"""Three ways to shorten a conversation: trim it, clear old tool results, summarise old turns.

Each returns a new list and leaves its input alone. As with a slice, the messages that were not
edited are shared between the two lists. No edit loses a system message: one from a turn that
goes is moved up behind the system prompt.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

from goldfish.errors import BudgetTooSmall, GoldfishError, InvalidMessages, ProviderError
from goldfish.messages import tokens
from goldfish.messages.shape import Message, Messages, turn_starts
from goldfish.rules.refusal import refuse_errors
from goldfish.rules.unconverted import refuse_unconverted

if TYPE_CHECKING:
    from goldfish.client.llm import LLM

CLEARED = "[cleared]"
SUMMARY_MARK = "[Summary of the earlier conversation]"
SUMMARISER = "You write short, exact notes on conversations."
SUMMARY_REQUEST = (
    "List the facts in the conversation above, one short line each. Keep every name, number and "
    "date, including those in any earlier summary. Leave out questions and general advice."
)


def count_tokens(messages: Messages) -> int:
    """Estimate the input tokens of sending `messages`, not counting any tool descriptions."""
    refuse_unconverted(messages)
    return tokens.count_tokens(messages)


def trim(messages: Messages, max_tokens: int) -> Messages:
    """Keep the system messages, any summary, and as many of the newest whole turns as fit.

    Raises BudgetTooSmall if there is no room even for the newest turn.
    """
    _check_input(messages, "max_tokens", max_tokens, at_least=0)
    if not messages:
        return []
    sizes = _sizes_by_cut(messages)
    cut, size = next(sizes)
    if size > max_tokens:
        raise BudgetTooSmall(
            f"The system messages, any summary and the newest turn take about {size:,} tokens, "
            f"and the budget is {max_tokens:,}. Raise the budget, or shorten one of those."
        )
    for earlier_cut, size in sizes:
        if size > max_tokens:
            break
        cut = earlier_cut
    return kept_before(messages, cut) + messages[cut:]


def _sizes_by_cut(messages: Messages) -> Iterator[tuple[int, int]]:
    """Each index at which the list may be cut, newest first, with the tokens that would be left."""
    instructions = _instruction_indexes(messages)
    always_kept = {*instructions, *_summary_indexes(messages)}
    head_end = head_length(messages)
    cuts = {0, head_end, *(start for start in turn_starts(messages) if start > head_end)}
    size = sum(tokens.message_tokens(messages[index]) for index in always_kept)
    end = len(messages)
    for cut in sorted(cuts, reverse=True):
        added = [messages[index] for index in range(cut, end) if index not in always_kept]
        size += sum(map(tokens.message_tokens, added))
        starts_with_system = bool(instructions) and (instructions[0] < cut or instructions[0] == 0)
        yield cut, size + tokens.added_tokens(starts_with_system)
        end = cut


def clear_results(messages: Messages, keep: int = 1) -> Messages:
    """Blank the results in all but the newest `keep` tool_results messages. Their ids stay."""
    _check_input(messages, "keep", keep, at_least=0)
    refuse_errors(messages, sending=False, lead="The list was not edited.")
    edited = list(messages)
    holders = [i for i, message in enumerate(messages) if message["role"] == "tool_results"]
    for index in holders[::-1][keep:]:
        results = [{**result, "content": CLEARED} for result in messages[index]["results"]]
        edited[index] = {**messages[index], "results": results}
    return edited


def summarise(
    llm: LLM, messages: Messages, keep_turns: int = 2, max_tokens: int | None = None
) -> Messages:
    """Replace all but the newest `keep_turns` turns, and any earlier summary, with a summary.

    That takes one call to `llm`, or none if no turn is old enough. `max_tokens` cuts the summary
    short. If the call fails this raises, so `messages = summarise(...)` loses nothing.
    """
    system, old, recent = split_turns(messages, keep_turns)
    if not old:
        return list(messages)
    request = [
        {"role": "system", "content": SUMMARISER},
        {"role": "user", "content": f"{transcript(old)}\n\n{SUMMARY_REQUEST}"},
    ]
    reply = llm.send(request, max_tokens=max_tokens)
    cut_as_asked = reply.finish == "length" and max_tokens is not None
    if not reply.text.strip() or not (reply.finish == "stop" or cut_as_asked):
        raise ProviderError(
            f"The model gave no usable summary (its reply finished with {reply.finish!r}). "
            "The conversation is unchanged: try again, or use trim()."
        )
    return system + summary_pair(reply.text.strip()) + recent


def split_turns(messages: Messages, keep_turns: int) -> tuple[Messages, Messages, Messages]:
    """Split a list into its earlier system messages, the old talk, and the newest turns.

    A summary counts as old once there is an old turn to merge it with.
    """
    _check_input(messages, "keep_turns", keep_turns, at_least=1)
    refuse_errors(messages, sending=False, lead="The list was not edited.")
    head_end = head_length(messages)
    starts = [start for start in turn_starts(messages) if start >= head_end]
    if len(starts) <= keep_turns:
        prompt_end = _prompt_length(messages)
        return messages[:prompt_end], [], messages[prompt_end:]
    cut = starts[-keep_turns]
    system = [messages[index] for index in _instruction_indexes(messages) if index < cut]
    old = [message for message in messages[:cut] if message["role"] != "system"]
    return system, old, messages[cut:]


def summary_pair(text: str) -> Messages:
    """The two messages that carry a summary. A pair keeps the roles alternating."""
    return [
        {"role": "user", "content": f"{SUMMARY_MARK}\n{text}"},
        {"role": "assistant", "content": "Understood."},
    ]


def is_summary(message: Message) -> bool:
    """Whether this is the first message of a summary pair."""
    return message["role"] == "user" and str(message.get("content")).startswith(SUMMARY_MARK)


def transcript(messages: Messages) -> str:
    """The messages as plain text, for a model to read about rather than take part in."""
    lines = []
    calls: dict[str, str] = {}
    for message in messages:
        if message.get("content"):
            lines.append(f"{message['role']}: {message['content']}")
        for call in message.get("tool_calls") or []:
            calls[call["id"]] = call["name"] + json.dumps(call["arguments"], ensure_ascii=False)
        for result in message.get("results", []):
            outcome = "failed" if result.get("is_error") else "returned"
            lines.append(f"tool {calls.get(result['id'], '')} {outcome}: {result['content']}")
    return "\n".join(lines)


def kept_before(messages: Messages, cut: int) -> Messages:
    """What stays of the messages before `cut`: the system messages, and then any summary."""
    indexes = [*_instruction_indexes(messages), *_summary_indexes(messages)]
    return [messages[index] for index in indexes if index < cut]


def head_length(messages: Messages) -> int:
    """How many messages the system prompt and any summary take, at the start of the list."""
    return _prompt_length(messages) + len(_summary_indexes(messages))


def _prompt_length(messages: Messages) -> int:
    spoken = (index for index, message in enumerate(messages) if message["role"] != "system")
    return next(spoken, len(messages))


def _summary_indexes(messages: Messages) -> list[int]:
    start = _prompt_length(messages)
    roles = [message["role"] for message in messages[start : start + 3]]
    is_pair = roles in (["user", "assistant", "user"], ["user", "assistant", "system"])
    return [start, start + 1] if is_pair and is_summary(messages[start]) else []


def _instruction_indexes(messages: Messages) -> list[int]:
    """The system messages that must outlast their turns: the system prompt, and one of each other.

    Of equal ones the last is chosen, since it may overrule an instruction that came between them.
    """
    system = [index for index, message in enumerate(messages) if message["role"] == "system"]
    last_copies = sorted({repr(messages[index]): index for index in system}.values())
    if not system or system[0] != 0:
        return last_copies
    if messages[last_copies[0]] == messages[0]:
        del last_copies[0]
    return [0, *last_copies]


def _check_input(messages: Messages, name: str, number: int, at_least: int) -> None:
    if not isinstance(number, int) or number < at_least:
        raise GoldfishError(f"{name} must be a whole number, {at_least} or more, not {number!r}.")
    refuse_unconverted(messages)
    if not isinstance(messages, list):
        raise InvalidMessages(f"Pass the list of messages, not a {type(messages).__name__}.")
    for index, message in enumerate(messages):
        if not isinstance(message, dict) or "role" not in message:
            raise InvalidMessages(f"messages[{index}] must be a dict with a role.", index)
