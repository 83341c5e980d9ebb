"""What `lint` found, as text and as data."""

from dataclasses import dataclass
from typing import Any

from goldfish.rules.finding import Finding
from goldfish.rules.words import listed
from goldfish.support.text import plural


@dataclass(frozen=True)
class Report:
    """`assumed` says how the format was chosen. It is empty where the format was known."""

    findings: list[Finding]
    format: str
    assumed: str
    messages: Any

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def summary(self) -> str:
        errors = len(self.errors)
        counts = [plural(errors, "error"), plural(len(self.findings) - errors, "warning")]
        verdict = listed([count for count in counts if not count.startswith("0")]) or "No mistakes"
        is_list = isinstance(self.messages, list)
        size = f" in {plural(len(self.messages), 'message')}" if is_list else ""
        return f"{verdict}{size}. {self.assumed or f'Read as {self.format}.'}"

    def as_json(self) -> dict[str, Any]:
        findings = [vars(finding) | {"message": finding.message} for finding in self.findings]
        return {"format": self.format, "assumed": self.assumed, "findings": findings}


def heading(finding: Finding) -> str:
    place = "the list" if finding.index is None else f"messages[{finding.index}]"
    return f"{place}: {finding.severity} {finding.code}"


def footing(finding: Finding) -> str:
    rejected = f"Rejected by {listed(list(finding.rejected_by))}. " if finding.rejected_by else ""
    return f"{rejected}See lesson {finding.lesson}."
