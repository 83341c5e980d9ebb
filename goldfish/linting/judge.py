"""Checking one conversation, in the format given or in all that it fits."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from goldfish.errors import GoldfishError
from goldfish.linting.causes import compare, explain
from goldfish.linting.conversations import Conversation
from goldfish.linting.detect import fitting_formats
from goldfish.linting.readers import reader_for
from goldfish.linting.report import Report
from goldfish.rules.check import check_list
from goldfish.rules.finding import FORMATS, Finding
from goldfish.rules.words import listed, quoted

# A list in one of these may have been sent, as it is, to the vendor of another.
LOOK_ALIKE = {"neutral", "openai", "anthropic", "ollama"}


def judge(
    conversations: list[Conversation], form: str | None = None, sending: bool = False
) -> Iterator[Report]:
    """A report on each. What goes wrong from print to print is said once, where it first shows."""
    said = set()
    for conversation in conversations:
        report = _judge(conversation, form, sending)
        if conversation.earlier:
            change = compare(conversation.earlier, conversation, reader_for(report.format))
            if change and change.cause not in said:
                said.add(change.cause)
                report = replace(report, findings=[change, *report.findings])
        yield report


def check_format(form: str | None, formats: tuple[str, ...] = FORMATS) -> None:
    if form is not None and form not in formats:
        choices = listed([quoted(name) for name in formats], "or", most=len(formats))
        raise GoldfishError(f"There is no format {quoted(form)}. Use {choices}, or leave it out.")


def _judge(conversation: Conversation, form: str | None, sending: bool) -> Report:
    messages, request, own_form, *_ = conversation
    known = form or own_form
    forms = [known] if known else fitting_formats(messages, request)
    rejecter = conversation.rejecter
    if rejecter and not known and {rejecter.form, forms[0]} <= LOOK_ALIKE:
        forms = [rejecter.form]
    vendor = rejecter.vendor if rejecter and forms == [rejecter.form] else ""
    is_named = bool(form) or len(forms) > 1  # each of several is tried as if it had been
    causes = partial(explain, is_request=sending or "model" in request or "modelId" in request)
    readers = {name: reader_for(name, request, is_named=is_named, vendor=vendor) for name in forms}
    found = {
        name: check_list(messages, reader, sending=sending, explain=causes)
        for name, reader in readers.items()
    }
    if len(forms) == 1:
        sign = (
            "the error beside it" if rejecter and [rejecter.form] == forms else "its keys and roles"
        )
        assumed = "" if known else f"Read as {forms[0]}, going by {sign}."
        return Report(found[forms[0]], forms[0], assumed, messages)
    shared = _wrong_in_all(list(found.values()))
    fits = f"It fits {listed(forms)}"
    if not _count_errors(shared) and all(map(_count_errors, found.values())):
        best = min(forms, key=lambda name: _count_errors(found[name]))
        assumed = f"{fits} equally badly, and is read as {best}, which has the fewest errors."
        return Report(found[best], best, assumed, messages)
    assumed = f"{fits}, so only what is wrong in all of them is reported."
    stricter = [name for name in forms if _count_errors(found[name]) > _count_errors(shared)]
    if stricter:
        assumed += f" There are more errors if it is {listed(stricter, 'or')}: name the format."
    return Report(shared, forms[0], assumed, messages)


def _wrong_in_all(verdicts: list[list[Finding]]) -> list[Finding]:
    """The first format's findings on messages that every format blames, at their mildest."""
    if all(findings == verdicts[0] for findings in verdicts):
        return verdicts[0]
    blamed: list[dict[int | None, list[Finding]]] = [{} for _ in verdicts]
    for findings, by_index in zip(verdicts, blamed, strict=True):
        for finding in findings:
            by_index.setdefault(finding.index, []).append(finding)
    shared = []
    for finding in verdicts[0]:
        if all(finding.index in by_index for by_index in blamed):
            twins = [_twin(finding, by_index[finding.index]) for by_index in blamed]
            # The wording of one who knows of a rejection agrees with the list of those who reject.
            mildest = min(twins, key=lambda twin: (twin.severity == "error", not twin.rejected_by))
            mildest = mildest if mildest.severity == "warning" else finding
            rejecters = dict.fromkeys(name for twin in twins for name in twin.rejected_by)
            shared.append(replace(mildest, rejected_by=tuple(rejecters)))
    return list(dict.fromkeys(shared))


def _twin(finding: Finding, others: list[Finding]) -> Finding:
    return next((other for other in others if other.code == finding.code), others[0])


def _count_errors(findings: list[Finding]) -> int:
    return sum(finding.severity == "error" for finding in findings)
