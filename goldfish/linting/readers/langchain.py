"""LangChain's messages, as objects, prints and its three dumps. LangChain is never imported."""

from collections.abc import Sequence
from typing import Any, ClassVar

from goldfish.linting.readers.shared import TEXT_OR_PARTS, WireReader, dig
from goldfish.rules.entry import ASSISTANT, RESULTS, SYSTEM, USER, Entry, StoredCall, StoredResult
from goldfish.rules.reader import Raw
from goldfish.rules.words import text_or_nothing
from goldfish.support.text import join_parts

KINDS = ("System", "Human", "AI", "Tool", "Function", "Chat", "Remove")
TYPES = {  # by the name of a class, which is also the type of a chunk
    f"{kind}Message{chunk}": kind.lower() for kind in KINDS for chunk in ("", "Chunk")
} | {kind.lower(): kind.lower() for kind in KINDS}
CALL_BLOCKS = ("tool_use", "tool_call", "function_call")  # copies of a message's "tool_calls"


def type_of(message: Any) -> str:
    """Which of LangChain's messages this is, or "" if it is none."""
    fields = _unwrapped(message)
    kind = TYPES.get(text_or_nothing(dig(fields, "type")), "")
    is_one = kind and "content" in fields and (kind == "chat" or "role" not in fields)
    return kind if is_one else ""


def _unwrapped(message: Any) -> Any:
    if isinstance(kwargs := dig(message, "kwargs"), dict) and isinstance(message.get("id"), list):
        return {"type": next(reversed(message["id"]), None)} | kwargs
    if isinstance(data := dig(message, "data"), dict):
        return {"type": message.get("type")} | data
    return message


class LangChainReader(WireReader):
    form = "langchain"
    roles: ClassVar = {
        **dict.fromkeys(["human", "user"], USER),
        **dict.fromkeys(["ai", "assistant"], ASSISTANT),
        **dict.fromkeys(["system", "developer"], SYSTEM),
        **dict.fromkeys(["tool", "function"], RESULTS),
    }
    keys = frozenset({"role", "content", "calls", "name", "tool_call_id", "status"})
    result_id_key = "tool_call_id"
    results_share_a_message = False
    example = "HumanMessage(text)"
    storing_calls = "Append the AIMessage that the model returned, and not one made from its text."
    storing_results = "Write each result as ToolMessage(text, tool_call_id=id)."

    def read_all(self, messages: Sequence[object]) -> list[Entry]:
        self.bare_texts = {index for index, raw in enumerate(messages) if isinstance(raw, str)}
        return super().read_all(messages)

    def check_own_rules(self, entries: list[Entry]) -> None:
        """Blame a bare string that stands where a reply should, or that LangChain has refused.

        Most of LangChain takes one as the user's message, but some of it takes only objects.
        """
        is_refused = self.vendor == "LangChain"
        for index in sorted(self.bare_texts):
            before = entries[index - 1] if index and index - 1 not in self.bare_texts else None
            is_reply = before is not None and before.role in (USER, RESULTS)
            if not (is_reply or is_refused):
                continue
            if before and is_reply:
                before.acquit("reply-missing")
            entry = entries[index]
            entry.acquit("reply-missing")
            advice = "Write a reply as AIMessage(text), and a question as HumanMessage(text)."
            entry.blame("not-a-message", found="a string", advice=advice)
            if is_refused:
                entry.amend(rejected_by=("LangChain",))
            else:
                cause = "This bare string is where a reply should be, and is read as the user's."
                entry.amend(severity="warning", rejected_by=(), cause=cause)

    def read(self, index: int, raw: object) -> Entry:
        """LangChain also takes a string, a pair of role and text, and OpenAI's dicts."""
        if isinstance(raw, str):
            raw = ["human", raw]
        if isinstance(raw, list) and len(raw) == 2 and isinstance(raw[0], str):
            raw = {"role": raw[0], "content": raw[1]}
        if not isinstance(raw, dict):
            return super().read(index, raw)
        kind, fields = type_of(raw), _unwrapped(raw)
        if kind == "remove" or fields.get("role") == "placeholder":  # it stands for other messages
            entry = Entry(index, self.form)
            entry.is_garbled = entry.is_explained = True
            return entry
        own = {key: fields[key] for key in self.keys if key in fields} | {"calls": _calls(fields)}
        return super().read(index, own if kind in ("", "chat") else own | {"role": kind})

    def read_body(self, entry: Entry, raw: Raw) -> None:
        content = raw.get("content")
        for part in content if isinstance(content, list) else ():
            if (kind := text_or_nothing(dig(part, "type"))) not in ("", "text", *CALL_BLOCKS):
                entry.hold(kind)
        if entry.role == RESULTS:
            name = text_or_nothing(raw.get("name")) if raw["role"] == "function" else ""
            id, is_error = text_or_nothing(raw.get("tool_call_id")), raw.get("status") == "error"
            entry.results = [StoredResult(id, name, content, is_error=is_error)]
            return
        if isinstance(content, list):
            texts = [part if isinstance(part, str) else dig(part, "text") for part in content]
            entry.text = join_parts(map(text_or_nothing, texts))
            entry.has_more = None in texts
        elif content is not None or not raw["calls"]:
            self.read_text(entry, raw, TEXT_OR_PARTS)
        if raw["calls"] and entry.role == ASSISTANT:
            self.read_calls(entry, raw["calls"])

    def read_call(self, entry: Entry, raw: Raw) -> StoredCall:
        if "id" not in raw and "arguments" in raw:  # an old-style function call has no id
            return StoredCall("", text_or_nothing(raw.get("name")), raw["arguments"])
        name = raw.get("name") or dig(raw, "function", "name")
        arguments = raw.get("args", dig(raw, "function", "arguments"))
        return self.named_call(entry, raw.get("id"), name, arguments)


def _calls(fields: Raw) -> Any:
    """A call that did not parse is sent all the same, and older versions kept calls aside."""
    calls, invalid = fields.get("tool_calls") or [], fields.get("invalid_tool_calls")
    if isinstance(calls, list) and isinstance(invalid, list):
        calls = calls + invalid
    old_style = dig(fields, "additional_kwargs", "function_call")
    return calls or dig(fields, "additional_kwargs", "tool_calls") or (old_style and [old_style])
