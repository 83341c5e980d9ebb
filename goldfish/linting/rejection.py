"""Who rejected a list, going by the error that was pasted beside it."""

import re
from typing import NamedTuple


class Rejecter(NamedTuple):
    """`vendor` is empty where the error tells only the format, which many servers speak."""

    form: str
    vendor: str


# An error inside a message has a quote or a bracket before it, and is only what somebody said.
ERROR_LINE = re.compile(r"""(?m)^[^\n[{'"]{0,120}(?:Error|Exception)\b.{0,2000}""")
IS_ABOUT_THE_REQUEST = re.compile(r"\b(400|422)\b|BadRequest|InvalidRequest|InvalidArgument")
# These translate a list, so what the vendor got is not what was printed.
TRANSLATORS = re.compile(r"(?i)langchain|langgraph|litellm|llama_?index|pydantic_ai|goldfish\.")
# LangChain's own refusal quotes the list, or says what it wanted in place of a string.
LANGCHAIN_REFUSES = re.compile(
    r"\[[^]]{0,200}\b(Human|AI|System)Message\(|(?i:base ?messages?\b|message objects?\b)"
    r"|'str' object has no attribute '(content|type)'|(unsupported|unknown) (message )?type"
)
SIGNS = [  # the first that fits decides
    (r"\bgroq\.", Rejecter("openai", "Groq")),
    (r"\bmistralai\.|api\.mistral\.ai|SDKError: API error", Rejecter("openai", "Mistral")),
    (r"api\.deepseek\.com", Rejecter("openai", "DeepSeek")),
    (r"""api\.openai\.com|['"]param['"]: ?['"]messages""", Rejecter("openai", "OpenAI")),
    (r"\bopenai\.", Rejecter("openai", "")),
    (
        r"""\banthropic\.|['"]type['"]: ?['"]error['"], ?['"]error['"]""",
        Rejecter("anthropic", "Anthropic"),
    ),
    (r"\bollama\.|ResponseError: .*\(status code", Rejecter("ollama", "Ollama")),
    (r"\bgoogle\.genai\.|ClientError: 400 INVALID_ARGUMENT", Rejecter("gemini", "Gemini")),
]


def rejecter_in(text: str) -> Rejecter | None:
    """The one whom the errors in `text` name. None if they name nobody, or more than one."""
    if "Error" not in text and "Exception" not in text:
        return None
    errors = ERROR_LINE.findall(text)
    lines = [line for line in errors if IS_ABOUT_THE_REQUEST.search(line)]
    if not lines and any(map(LANGCHAIN_REFUSES.search, errors)):
        return Rejecter("langchain", "LangChain")
    named = {_named_in(line) for line in lines} - {None}
    return named.pop() if len(named) == 1 and not TRANSLATORS.search(text) else None


def _named_in(line: str) -> Rejecter | None:
    return next((rejecter for sign, rejecter in SIGNS if re.search(sign, line)), None)
