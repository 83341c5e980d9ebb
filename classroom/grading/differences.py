"""Evidence that a mark was lost to a difference between the learner's computer and the grader's.

Such a mark is flagged, and is left out of the upload. A plain wrong answer is no evidence.
"""

import re
from collections.abc import Iterable

from checker import Result
from checker.verdict import first_sentence
from classroom.grading.companions import files_named_in, last_part
from classroom.grading.confinement import NO_NETWORK
from classroom.grading.job import Job
from classroom.grading.notebook_file import Notebook
from classroom.grading.outcome import MAY_BE_THE_MACHINES, Incident
from classroom.grading.recognise import words_in

SAVED_PASS = "the saved notebook shows a pass, which the grader did not give"
_THE_GRADERS_LIMITS = (
    *MAY_BE_THE_MACHINES,
    *("ran out of time", "ran out of memory", "killed the kernel", "asked for input"),
    *("printed too much", "was given up"),
)
_NO_PYTHON_READS = ("SyntaxError", "IndentationError", "TabError")
_READS_A_VARIABLE = re.compile(r"(?m)^.*\b(?:environ|getenv)\b.*$")
_VARIABLE_OR_ITS_HOLDER = re.compile(r"""^\s*(\w+) *=|["']([A-Z][A-Z0-9_]+)["']""")
_NO_FILE = re.compile(r"FileNotFoundError|No such file")
_NO_MODULE = re.compile(r"ModuleNotFoundError|ImportError")


class Differences:
    def __init__(self, job: Job, notebook: Notebook) -> None:
        self._job, self._notebook = job, notebook
        self._code = "\n".join(job.learners_code())
        self._from_the_environment = set[str]()
        for line in _READS_A_VARIABLE.findall(self._code):
            names = ["".join(groups) for groups in _VARIABLE_OR_ITS_HOLDER.findall(line)]
            self._from_the_environment |= {"environ", "getenv", *names}

    def in_the_run(self, incidents: Iterable[Incident]) -> str:
        """Describe the first incident that the learner may not have had. Empty if there is none."""
        for incident in incidents:
            if self._is_evidence(incident):
                why = first_sentence(incident.text).removesuffix(".")
                return f"{incident.place[:1].lower()}{incident.place[1:]}: {why}"
        return ""

    def in_the_check(self, result: Result | None) -> str:
        """Describe a crash of the answer itself that the learner may not have had."""
        if result is not None and self._names_something_outside(result.did):
            return first_sentence(result.did).removesuffix(".")
        return ""

    def _is_evidence(self, incident: Incident) -> bool:
        if incident.kind in _THE_GRADERS_LIMITS:
            return True
        if not incident.stopped_the_cell or incident.error in _NO_PYTHON_READS:
            return False
        if not 0 <= incident.step < len(self._job.cells):
            return False
        if incident.step in self._job.supplied:
            # The course's own cell may hand a wrong answer a missing file, on purpose.
            is_outside = self._names_something_outside(incident.text)
        else:
            words = words_in([self._job.cells[incident.step]])
            uses_a_variable = not incident.missing_name and words & self._from_the_environment
            is_outside = incident.is_about_the_outside or bool(uses_a_variable)
        return is_outside or self._notebook.code_cells[incident.step].ran_cleanly

    def _names_something_outside(self, error: str) -> bool:
        if NO_NETWORK in error or _NO_MODULE.search(error):
            return True
        if _NO_FILE.search(error):
            return any(last_part(name) in error for name in files_named_in(self._code))
        quoted = re.findall(r"`([^`]*)`", error)
        return " raised " in error and not self._from_the_environment.isdisjoint(words_in(quoted))
