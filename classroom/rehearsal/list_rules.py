"""Lint's rules, on one request."""

from classroom.rehearsal.exchange import Exchange
from classroom.rehearsal.faults import Fault, from_lint
from goldfish.linting.readers import reader_for
from goldfish.rules.check import check_list

# A list may end with the start of the reply, for the model to go on from. The ids and the
# signatures are the rehearsal's own, so their form is no fault of the program.
_NOT_JUDGED = ("ends-with-reply", "call-id-invalid", "signature-missing")
# Some servers let these pass, but none of them is ever meant.
_NEVER_MEANT = (
    "orphan-result",
    "result-id-missing",
    "arguments-invalid-json",
    "call-id-duplicated",
)


def lint_faults(exchange: Exchange) -> list[Fault]:
    """Lint's errors and warnings, earliest first."""
    reader = reader_for(exchange.form, exchange.settings)
    faults = []
    for finding in check_list(exchange.messages, reader, sending=True):
        was_never_given = finding.code == "thinking-dropped" and exchange.form != "anthropic"
        if finding.code not in _NOT_JUDGED and not was_never_given:
            faults.append(from_lint(finding, exchange))
            if finding.code in _NEVER_MEANT:
                faults[-1].severity = "error"
    return faults
