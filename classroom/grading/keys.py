"""Hiding the API keys that a learner left in their code, before any of it is quoted."""

import re
from collections.abc import Sequence

HIDDEN = "[key hidden]"
_BY_ITS_START = re.compile(
    r"(?<![A-Za-z0-9])(?:sk-|AIza|hf_|gsk_|xai-|ghp_|github_pat_|AKIA)[\w*-]{12,}"
)
_BY_ITS_NAME = re.compile(
    r"""(?i)(?:key|token|secret|password|bearer)["'\]]{0,2}[ =:,]{1,5}["']?"""
    r"""((?=[\w+/=.-]{0,200}\d)[\w+/=.-]{16,})(?=["']|$)""",
    re.MULTILINE,
)
_TELLING_START = 8  # a quotation may cut a key short


class Keys:
    def __init__(self, code: Sequence[str]) -> None:
        found = {key for text in code for key in _BY_ITS_START.findall(text)}
        found |= {key for text in code for key in _BY_ITS_NAME.findall(text)}
        starts = sorted({re.escape(key[:_TELLING_START]) for key in found})
        patterns = [_BY_ITS_START.pattern, *(rf"{start}[\w+/=.*-]*" for start in starts)]
        self._pattern = re.compile("|".join(patterns))

    def hide(self, text: str) -> str:
        return self._pattern.sub(HIDDEN, text)
