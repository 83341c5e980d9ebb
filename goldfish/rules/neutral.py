"""The reader of the course's own shape, with advice for a beginner's slips."""

from typing import ClassVar

from goldfish.rules.entry import ASSISTANT, RESULTS, SYSTEM, USER, Entry, StoredCall, StoredResult
from goldfish.rules.reader import AS_TEXT, CALL_KEYS, Raw, Reader
from goldfish.rules.words import kind_of, quoted, text_or_nothing


class NeutralReader(Reader):
    form = "neutral"
    roles: ClassVar = {role: role for role in (SYSTEM, USER, ASSISTANT, RESULTS)}
    keys = frozenset({"role", "content", "tool_calls", "results", "thinking", "opaque", "images"})
    result_id_key = "id"
    storing_calls = (
        'Append both parts: {"role": "assistant", "content": reply.text, '
        '"tool_calls": reply.tool_calls}.'
    )
    storing_results = (
        'Results go in one message: {"role": "tool_results", "results": '
        '[{"id": call.id, "content": text}]}.'
    )
    extra_key_effect = "It is never sent, so the model will not see it."

    def read_body(self, entry: Entry, raw: Raw) -> None:
        calls = raw.get("tool_calls")
        has_calls = calls is not None and not (isinstance(calls, list | tuple) and not calls)
        if entry.role != RESULTS and raw.get("results") is not None:
            self.recast(entry, raw, RESULTS)
        elif entry.role in (SYSTEM, USER) and has_calls:
            self.recast(entry, raw, ASSISTANT)
        if entry.role == RESULTS:
            return self._read_results(entry, raw)
        self.read_text(entry, raw)
        if has_calls:
            self.read_calls(entry, calls)

    def read_call(self, entry: Entry, raw: Raw) -> StoredCall:
        if "function" in raw and "name" not in raw:
            self.blame_format(entry, 'a tool call with the key "function"')
            return StoredCall("", "", None)
        call = self.named_call(entry, raw.get("id"), raw.get("name"), raw.get("arguments"))
        self.check_arguments(entry, call.arguments)
        return call

    def read_foreign_key(self, entry: Entry, key: str) -> None:
        if entry.role == ASSISTANT and key in CALL_KEYS:
            entry.blame("calls-wrong-type", found=f'under {quoted(key)} and not "tool_calls"')
            entry.amend(fix=self.storing_calls)
            entry.is_garbled = True
        elif not entry.findings:
            super().read_foreign_key(entry, key)

    def _read_results(self, entry: Entry, raw: Raw) -> None:
        results = raw.get("results")
        if "results" not in raw:
            problem = 'it has no "results" key'
        elif not isinstance(results, list | tuple):
            problem = f'its "results" is {kind_of(results)}'
        elif not results:
            problem = "the list is empty"
        elif strays := [result for result in results if not isinstance(result, dict)]:
            problem = f"one of them is {kind_of(strays[0])} and not a dict"
        else:
            entry.results = [self._read_result(entry, result) for result in results]
            return
        entry.blame("results-wrong-type", problem=problem)
        entry.is_garbled = True

    def _read_result(self, entry: Entry, raw: Raw) -> StoredResult:
        content = raw.get("content")
        if "content" not in raw:
            entry.blame_once("results-wrong-type", problem='one has no "content" key')
        elif not isinstance(content, str):
            self.blame_result(entry, "content", content, "a string", AS_TEXT)
        self.check_error_flag(entry, raw)
        return StoredResult(text_or_nothing(raw.get("id")), "", content)
