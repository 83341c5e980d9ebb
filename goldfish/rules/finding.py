"""A mistake in a list, and the rule that it breaks."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Severity = Literal["error", "warning"]
FORMATS = ("neutral", "openai", "anthropic", "gemini", "ollama")
PROVIDERS = {"openai": "OpenAI", "anthropic": "Anthropic", "gemini": "Gemini", "ollama": "Ollama"}


@dataclass(frozen=True)
class Finding:
    """`index` is the message to blame, or None for the list as a whole.

    `also` holds the later messages which show the same habit, and so need no finding of their own.
    """

    index: int | None
    severity: Severity
    code: str
    cause: str
    fix: str
    rejected_by: tuple[str, ...]
    lesson: str
    also: tuple[int, ...] = ()

    @property
    def message(self) -> str:
        if not self.also:
            return f"{self.cause} {self.fix}"
        shown = ", ".join(f"messages[{index}]" for index in self.also[:3])
        more = f" and {len(self.also) - 3:,} more" if len(self.also) > 3 else ""
        return f"{self.cause} The same goes for {shown}{more}. {self.fix}"


class Rule(NamedTuple):
    """The wording of a finding, with gaps for the details.

    `errors_in` names the formats in which it is an error; elsewhere it is a warning. `rejected_by`
    is None where the format's own provider rejects it. A `habit` comes from one line of a program
    that runs at every turn, so an unbroken series is reported once.
    """

    lesson: str
    cause: str
    fix: str
    errors_in: tuple[str, ...] = FORMATS
    rejected_by: tuple[str, ...] | None = None
    habit: bool = False

    def finding(self, code: str, index: int | None, form: str, **details: object) -> Finding:
        severity: Severity = "error" if form in self.errors_in else "warning"
        rejected_by = self.rejected_by
        if rejected_by is None:
            is_refused = severity == "error" and form in PROVIDERS
            rejected_by = (PROVIDERS[form],) if is_refused else ()
        cause, fix = self.cause.format_map(details), self.fix.format_map(details)
        return Finding(index, severity, code, cause, fix, rejected_by, self.lesson)
