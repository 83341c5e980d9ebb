"""The stand-in in Ollama's place: it keeps to the window and the cap, and answers in chunks."""

import math
import re

from goldfish.errors import ContextOverflow, InvalidMessages
from goldfish.messages.reply import STAND_IN_MARK
from goldfish.messages.shape import Message, Messages
from goldfish.messages.tokens import count_tokens, message_tokens, text_tokens
from goldfish.providers.base import Json
from goldfish.providers.ollama.adapter import RENDER_ONLY, STAND_IN_FLAG
from goldfish.recorded.chat_template import prompt_text
from goldfish.recorded.file import ENDPOINT
from goldfish.recorded.stand_in import NOTICE, answer

_MEDIA_PARTS = (
    "image",
    "image_url",
    "input_image",
    "input_audio",
    "file",
    "input_file",
    "document",
)
_PIECE = re.compile(rf"{re.escape(STAND_IN_MARK)}|\s*\S+")


def respond(body: Json) -> list[Json]:
    options, sent = body.get("options") or {}, body.get("messages") or []
    window = _limit(options.get("num_ctx"))
    tokens = count_tokens(sent) + text_tokens(body.get("tools") or None)
    if tokens > window and not body.get("truncate", True):
        raise ContextOverflow(
            f"{STAND_IN_MARK} By an estimate, the list takes {tokens:,} tokens, and does not fit "
            f"a window of {window:,}. Shorten it with goldfish.trim, or raise num_ctx."
        )
    kept = []
    for position, (index, message) in enumerate(_indexed(sent), 1):
        if tokens > window and message["role"] != "system" and position < len(sent):
            tokens -= message_tokens(message)  # as Ollama drops them: the oldest first
        else:
            kept.append((index, message))

    notice = f"{NOTICE} It calls no tool." if body.get("tools") else NOTICE
    if body.get("think"):
        notice += " It does not think."
    if body.get(RENDER_ONLY):
        laid_out = prompt_text([message for _, message in kept], body.get("tools") or [])
        prompt = f"{NOTICE} It copies SmolLM2's layout:\n{laid_out}"
        return [{"_debug_info": {"rendered_template": prompt}}]
    room = math.inf if body.get("shift", True) else window - tokens
    cap = min(_limit(options.get("num_predict")), room)
    if dropped := len({index for index, _ in _indexed(sent)} - {index for index, _ in kept}):
        notice += f" The window had no room for {dropped:,} of the messages."
    text = answer(kept, notice, cap)
    return _chunks(text, cap, tokens, body.get("stream", True))


def refuse_media(body: Json) -> None:
    """Refuse a request, in any endpoint's format, that holds more than text for the model."""
    sent = body.get("messages") or body.get("input")
    if not isinstance(sent, list) or not all(isinstance(message, dict) for message in sent):
        return
    for index, message in enumerate(sent) if ENDPOINT in body else _indexed(sent):
        if _has_media(message):
            raise InvalidMessages(
                f"{STAND_IN_MARK} messages[{index}] holds an image, a sound or a file, and the "
                "stand-in reads only text. Take it out, or use a live model with vision.",
                index,
                "media-unsent",
            )


def _has_media(part: object) -> bool:
    if isinstance(part, list):
        return any(map(_has_media, part))
    if not isinstance(part, dict):
        return False
    inner = [part.get("content"), part.get("output")]
    return bool(part.get("images")) or part.get("type") in _MEDIA_PARTS or _has_media(inner)


def _limit(option: object) -> float:
    return option if isinstance(option, int) and option > 0 else math.inf


def _indexed(sent: Messages) -> list[tuple[int, Message]]:
    """Our adapter sends one tool_results message as several, and only it gives them ids."""
    indexed, index, after_result = [], -1, False
    for message in sent:
        is_result = "tool_call_id" in message
        index += not (is_result and after_result)
        indexed.append((index, message))
        after_result = is_result
    return indexed


def _chunks(text: str, cap: float, input_tokens: int, stream: bool) -> list[Json]:
    pieces = _PIECE.findall(text)
    while len(pieces) > 1 and text_tokens("".join(pieces)) > cap:  # the mark always stays
        pieces.pop()
    said = "".join(pieces)
    chunks: list[Json] = [
        {"model": "none", "message": {"role": "assistant", "content": piece}, "done": False}
        for piece in ([*pieces, ""] if stream else [said])
    ]
    chunks[-1] |= {
        "done": True,
        "done_reason": "stop" if said == text else "length",
        "prompt_eval_count": input_tokens,
        "eval_count": min(text_tokens(said), max(cap, 1)),
        STAND_IN_FLAG: True,
    }
    return chunks
