"""Telling the formats apart by the marks that each leaves in its messages."""

from collections import Counter
from collections.abc import Iterator

from goldfish.rules.finding import FORMATS
from goldfish.rules.reader import Raw

NEUTRAL, OPENAI, ANTHROPIC, GEMINI, OLLAMA = ((form,) for form in FORMATS)
CHAT = OPENAI + OLLAMA
PLAIN = NEUTRAL + CHAT + ANTHROPIC
Mark = tuple[str, ...]  # the formats in which something is usual; a name twice counts double

ROLE_MARKS = {
    "system": NEUTRAL + CHAT,
    "developer": OPENAI,
    "function": OPENAI,
    "tool": CHAT,
    "tool_results": NEUTRAL * 2,
    "model": GEMINI,
}
KEY_MARKS = {
    "parts": GEMINI * 2,
    "results": NEUTRAL,
    "tool_name": OLLAMA * 2,
    "thinking": OLLAMA,
    "images": OLLAMA,
    **dict.fromkeys(["refusal", "annotations", "audio", "function_call", "name"], OPENAI),
    **dict.fromkeys(["reasoning", "reasoning_content", "reasoning_details"], OPENAI),
    **dict.fromkeys(["clear_at", "output_config", "stop_reason"], ANTHROPIC),
}
OPENAI_PARTS = ("image_url", "input_audio", "file", "refusal", "video_url")
REQUEST_MARKS = {
    "system": ANTHROPIC,
    "anthropic_version": ANTHROPIC,
    "stop_sequences": ANTHROPIC,
    **dict.fromkeys(["thinking", "max_tokens"], OPENAI + ANTHROPIC),
    **dict.fromkeys(["options", "keep_alive", "think"], OLLAMA),
    **dict.fromkeys(["max_completion_tokens", "response_format", "reasoning_effort"], OPENAI),
    **dict.fromkeys(["stream_options", "parallel_tool_calls"], OPENAI),
    **dict.fromkeys(["systemInstruction", "system_instruction"], GEMINI * 2),
}
MODEL_MARKS = {"gpt-4": OPENAI, "gpt-5": OPENAI, "gpt-6": OPENAI, "claude-": ANTHROPIC}


def fitting_formats(messages: object, request: Raw) -> list[str]:
    """The formats that the most marks point to. A list of plain text fits several."""
    marks: Counter[Mark] = Counter()
    for message in messages if isinstance(messages, list) else ():
        if isinstance(message, dict):
            marks.update(_marks_of(message))
    if not marks:
        marks[PLAIN] = 1
    votes: Counter[str] = Counter()
    for mark, count in marks.items():
        for form in mark:
            votes[form] += count
    for mark in _marks_of_request(request):
        votes.update(mark * 2)
    best = _leaders(votes, FORMATS)
    model = request.get("model")
    named = Counter(form for mark in _marks_of_model(model) for form in mark)
    return _leaders(named, tuple(best))


def _leaders(votes: Counter[str], forms: tuple[str, ...]) -> list[str]:
    most = max(votes[form] for form in forms)
    return [form for form in forms if votes[form] == most]


def _marks_of(message: Raw) -> list[Mark]:
    role, content = message.get("role"), message.get("content")
    marks: list[Mark] = [PLAIN] if "content" in message else []
    if isinstance(role, str) and role in ROLE_MARKS:
        marks.append(ROLE_MARKS[role])
    if isinstance(content, list):
        marks += {_mark_of_part(part) for part in content}
    if len(message) == 2 and "content" in message:
        return marks
    marks += [KEY_MARKS[key] for key in message if key in KEY_MARKS]
    if "tool_call_id" in message:
        marks.append(CHAT if "tool_name" in message else OPENAI + CHAT)
    if "tool_calls" in message:
        calls = message["tool_calls"]
        marks.append(NEUTRAL + CHAT)
        if isinstance(calls, list) and calls and isinstance(calls[0], dict):
            marks += _marks_of_call(calls[0])
            marks += [OPENAI] * (content is None and "content" in message and "id" in calls[0])
    return marks


def _mark_of_part(part: object) -> Mark:
    kind = part.get("type") if isinstance(part, dict) else None
    if not isinstance(kind, str):
        return ()
    if kind == "text":
        return OPENAI + ANTHROPIC
    if kind in ("tool_use", "tool_result"):
        return ANTHROPIC * 3
    return OPENAI * 2 if kind in OPENAI_PARTS else ANTHROPIC * 2


def _marks_of_call(call: Raw) -> Iterator[Mark]:
    function = call.get("function")
    if not isinstance(function, dict):
        yield OPENAI * 2 if "custom" in call else NEUTRAL * 3
        return
    yield CHAT * 2
    yield OPENAI if isinstance(function.get("arguments"), str) else OLLAMA
    # Ollama's own examples write a type too, but then give no id.
    yield OPENAI if "type" in call and "id" in call else OLLAMA


def _marks_of_request(request: Raw) -> Iterator[Mark]:
    yield from (REQUEST_MARKS[key] for key in request if key in REQUEST_MARKS)
    tools = request.get("tools")
    if isinstance(tools, list) and tools and isinstance(tools[0], dict):
        yield ANTHROPIC if "input_schema" in tools[0] else CHAT if "function" in tools[0] else ()


def _marks_of_model(model: object) -> list[Mark]:
    """A model's name only breaks a tie, since gateways serve any model in any format."""
    if not isinstance(model, str):
        return []
    marks: list[Mark] = [mark for prefix, mark in MODEL_MARKS.items() if model.startswith(prefix)]
    return marks or [OLLAMA if ":" in model and "/" not in model else CHAT]
