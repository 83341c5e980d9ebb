"""What the readers of all formats share: from a raw message to an entry and its own faults."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from goldfish.messages.reply import Reply
from goldfish.rules.entry import ASSISTANT, RESULTS, SYSTEM, UNKNOWN, USER, Entry, StoredCall
from goldfish.rules.finding import PROVIDERS
from goldfish.rules.words import kind_of, listed, quoted, text_or_nothing

Raw = dict[Any, Any]

MEANT_ROLES = {
    **dict.fromkeys(["system", "developer"], SYSTEM),
    **dict.fromkeys(["user", "human", "me", "person"], USER),
    **dict.fromkeys(["assistant", "model", "ai", "bot", "chatbot", "agent", "llm"], ASSISTANT),
    **dict.fromkeys(["tool", "tools", "function", "tool_result", "tool_results"], RESULTS),
}
CONTENT_KEYS = ("content", "text", "message", "contents", "parts", "prompt", "reply", "response")
CALL_KEYS = ("tool_calls", "tool_call", "toolCalls", "calls", "function_call")
RESULT_KEYS = ("results", "tool_call_id")
# How a reply object begins when it is stored with str().
PRINTED_OBJECTS = ("Reply(text=", "ChatCompletion", "Message(id=", "[TextBlock(", "model='")
THINKING = re.compile(  # some templates write the opening tag themselves
    r"\A\s*(<(think|thinking|reasoning)>(\n|.*</\2>)|<\|channel\|?>(analysis|thought))"
    r"|\n</think>\n",
    re.DOTALL,
)
IMAGE = re.compile(r"data:image/\w{3,4};base64,[A-Za-z0-9+/]{40}|iVBORw0KGgo[A-Za-z0-9+/]{40}")
AS_TEXT = "Turn what the tool returned into text, with json.dumps() or str()."


class Reader:
    """A subclass describes one format, and reads the body of its messages."""

    form: ClassVar[str]
    roles: ClassVar[Mapping[str, str]]  # the format's own word for each role
    keys: ClassVar[frozenset[str]]
    content_key = "content"
    result_id_key = ""  # empty where results need no id
    results_share_a_message = True
    results_follow_call_order = False
    merges_replies = False  # the provider reads neighbouring assistant messages as one
    example = '{"role": "user", "content": text}'
    storing_calls = "Store the reply with its tool calls as well as its text."
    storing_results: ClassVar[str]
    extra_key_effect = "The provider refuses keys that it does not know."

    def read_all(self, messages: Sequence[object]) -> list[Entry]:
        return [self.read(index, message) for index, message in enumerate(messages)]

    def read(self, index: int, raw: object) -> Entry:
        entry = Entry(index, self.form)
        if not isinstance(raw, dict):
            entry.blame("not-a-message", found=kind_of(raw), advice=self._wrapping(raw))
            entry.is_garbled = entry.is_explained = True
            return entry
        self.read_role(entry, raw)
        if entry.role == UNKNOWN:
            entry.is_garbled = entry.is_explained = True
            return entry
        role_findings = entry.findings
        self.read_body(entry, raw)
        if role_findings:  # the body was read on a guess
            entry.findings = role_findings
            return entry
        if entry.is_garbled and entry.is_blamed_for("mixed-formats"):
            entry.findings = entry.findings[:1]
        elif not raw.keys() <= self.keys:
            self._read_extra_keys(entry, raw)
        if entry.role == ASSISTANT and entry.text.startswith(PRINTED_OBJECTS):
            self._read_printed_object(entry)
        if "<" in entry.text and entry.role == ASSISTANT and THINKING.search(entry.text):
            entry.blame("thinking-kept")
        if any(map(_has_image, [entry.text, *(result.content for result in entry.results)])):
            entry.blame("image-as-text")
        return entry

    def read_body(self, entry: Entry, raw: Raw) -> None:
        raise NotImplementedError

    def check_whole(self, entries: list[Entry]) -> None:
        """Apply the rules about order that only this provider has."""

    def read_role(self, entry: Entry, raw: Raw) -> None:
        role = raw.get("role")
        if isinstance(role, str) and role in self.roles:
            entry.role = self.roles[role]
            return
        entry.role = MEANT_ROLES.get(text_or_nothing(role).strip().lower(), UNKNOWN)
        advice = self.role_advice(entry.role)
        if role is None:
            if any(key in raw for key in ("choices", "candidates", "done")):
                advice = "This is a whole response. Append only the message inside it."
            entry.blame("role-missing", advice=advice)
        else:
            roles = listed([quoted(name) for name in self.roles], "or", most=8)
            entry.blame("unknown-role", found=quoted(role), roles=roles, advice=advice)

    def role_advice(self, meant: str) -> str:
        if meant == RESULTS:
            return self.storing_results
        if meant in self.roles.values():
            return f"Use the role {self.word_for(meant)}."
        return f"Write each message like {self.example}."

    def word_for(self, role: str) -> str:
        return next(quoted(word) for word, meaning in self.roles.items() if meaning == role)

    def recast(self, entry: Entry, raw: Raw, role: str) -> None:
        """Blame the role of a message whose calls or results show that it is really `role`."""
        holds = "tool calls" if role == ASSISTANT else "tool results"
        found = quoted(raw.get("role"))
        entry.blame("wrong-role", holds=holds, found=found, advice=self.role_advice(role))
        entry.role = role

    def read_text(self, entry: Entry, raw: Raw, wanted: str = "a string") -> None:
        content = raw.get(self.content_key)
        if isinstance(content, str):
            entry.text = content
            return
        entry.has_more = True
        if self.content_key in raw:
            advice = self.content_advice(content)
            entry.blame("content-wrong-type", found=kind_of(content), wanted=wanted, advice=advice)
            return
        key, used = quoted(self.content_key), self.misnamed_content(raw)
        advice = f"Rename {quoted(used)} to {key}." if used else f"Write it like {self.example}."
        entry.blame("content-missing", key=key, advice=advice)

    def misnamed_content(self, raw: Raw) -> object:
        """The key under which the content seems to have been put instead."""
        if raw.get(self.content_key) is not None:
            return None
        strangers = [key for key in raw if key not in self.keys]
        likely = [key for key in strangers if key in CONTENT_KEYS]
        return next(iter(likely or [k for k in strangers if isinstance(raw[k], str)]), None)

    def content_advice(self, content: object) -> str:
        if isinstance(content, Reply):
            return "Store reply.text, and not the whole reply."
        if content is None:
            return (
                'Use "" where there is no text. If the value came from a function, see that the '
                "function returns its text: print() returns None."
            )
        if isinstance(content, list | tuple):
            return 'Make it one string, for instance with "".join(pieces).'
        return "Store the text itself. Turn other data into text with json.dumps() or str()."

    def read_calls(self, entry: Entry, raw_calls: object) -> None:
        """Read a list of calls, and blame the first that is wrong."""
        if not isinstance(raw_calls, list | tuple):
            found = f"{kind_of(raw_calls)} and not a list"
        elif strays := [call for call in raw_calls if not isinstance(call, dict)]:
            found = f"a list that holds {kind_of(strays[0])} where a tool call should be"
        else:
            already = len(entry.findings)
            entry.calls = [self.read_call(entry, call) for call in raw_calls]
            if len(entry.calls) > 1:
                _check_ids_differ(entry)
            if len(entry.findings) > already + 1:
                _keep_gravest(entry, already)
            return
        entry.blame("calls-wrong-type", found=found)
        entry.is_garbled = True

    def read_call(self, entry: Entry, raw: Raw) -> StoredCall:
        raise NotImplementedError

    def named_call(self, entry: Entry, id: object, name: object, arguments: object) -> StoredCall:
        call = StoredCall(text_or_nothing(id), text_or_nothing(name), arguments)
        if not call.name or (not call.id and self.result_id_key):
            entry.blame_once("call-incomplete", missing="id" if call.name else "name")
            entry.is_garbled = True
        return call

    def check_arguments(self, entry: Entry, arguments: object) -> None:
        if not isinstance(arguments, dict):
            is_text = isinstance(arguments, str)
            advice = "Parse them with json.loads()." if is_text else "Use {} if there are none."
            details = {"found": kind_of(arguments), "wanted": "a dict", "advice": advice}
            entry.blame_once("arguments-wrong-type", **details)

    def check_error_flag(self, entry: Entry, result: Raw) -> None:
        if not isinstance(flag := result.get("is_error"), bool | None):
            advice = 'Set it to True if the tool failed, and say why in "content".'
            self.blame_result(entry, "is_error", flag, "True or False", advice)

    def blame_result(self, entry: Entry, key: str, value: object, wanted: str, advice: str) -> None:
        found = kind_of(value)
        entry.blame_once(
            "result-wrong-type", key=quoted(key), found=found, wanted=wanted, advice=advice
        )

    def blame_format(self, entry: Entry, found: str) -> None:
        name = "Responses" if self.form == "responses" else PROVIDERS.get(self.form, self.form)
        advice = (
            "Write the whole list in one format. goldfish.to_provider translates a neutral one."
        )
        entry.findings = ()
        entry.blame("mixed-formats", found=found, name=name, advice=advice)
        entry.is_garbled = entry.is_explained = True

    def _read_extra_keys(self, entry: Entry, raw: Raw) -> None:
        misnamed = self.misnamed_content(raw)
        extra = [key for key in raw if key not in self.keys and key != misnamed]
        for key in extra:
            if key in CALL_KEYS + RESULT_KEYS and raw[key] not in (None, []):
                return self.read_foreign_key(entry, key)
        if extra and not entry.is_garbled:
            self.blame_keys(entry, extra)

    def blame_keys(self, entry: Entry, keys: list[object]) -> None:
        found = listed([quoted(key) for key in keys])
        advice = "Keep your own data outside the messages, or remove it before you send them."
        entry.blame("extra-key", found=found, effect=self.extra_key_effect, advice=advice)

    def read_foreign_key(self, entry: Entry, key: str) -> None:
        self.blame_format(entry, f"the key {quoted(key)}")

    def _read_printed_object(self, entry: Entry) -> None:
        if "=" in entry.text[:40] and any(f"{key}=" in entry.text for key in ("text", "content")):
            entry.blame("object-as-text")

    def _wrapping(self, item: object) -> str:
        if isinstance(item, Reply):
            return 'Append {"role": "assistant", "content": reply.text} instead of the reply.'
        if isinstance(item, list | tuple) and item and isinstance(item[0], dict):
            return "To add several messages, use messages.extend(...) and not messages.append(...)."
        if isinstance(item, set):
            return f"Put a colon between each key and its value: {self.example}."
        if item is None:
            return "See that the function which made it returns its message."
        return f"Write each message as a dict, like {self.example}."


def current_turn(entries: list[Entry]) -> list[Entry]:
    """The replies with calls in a tool loop that is still going on at the end of the list."""
    replies: list[Entry] = []
    if not (entries[-1].calls or entries[-1].role == RESULTS):
        return replies
    for entry in reversed(entries):
        if entry.role in (USER, UNKNOWN) or (entry.role == RESULTS and entry.text):
            break
        if entry.calls:
            replies.append(entry)
    return replies[::-1]


def _has_image(text: object) -> bool:
    is_likely = isinstance(text, str) and ("base64," in text or "iVBORw0" in text)
    return is_likely and bool(IMAGE.search(str(text)))


def _check_ids_differ(entry: Entry) -> None:
    seen = set()
    for call in entry.calls:
        if call.id and call.id in seen:
            entry.blame("call-id-duplicated", id=quoted(call.id))
            entry.is_garbled = True
            return
        seen.add(call.id)


def _keep_gravest(entry: Entry, start: int) -> None:
    """Say each thing once. A call torn in two also has broken arguments: the tear is the cause."""
    own = tuple(dict.fromkeys(entry.findings[start:]))
    tears = [
        finding for finding in own if finding.code in ("call-incomplete", "call-id-duplicated")
    ]
    entry.findings = (*entry.findings[:start], *(tears[:1] or own))
