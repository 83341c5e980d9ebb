"""What one submission may use."""

from typing import NamedTuple

MB = 2**20
LARGEST_NOTEBOOK = 64 * MB
MOST_NOTEBOOKS = 200  # of one learner
LARGEST_COMPANION = 16 * MB  # a file that came with a notebook
MOST_COMPANIONS = 200
MOST_COMPANION_BYTES = 64 * MB
DEEPEST_FOLDER = 8
MOST_OUTPUT = 20_000_000  # characters, from one cell
LARGEST_FILE_WRITTEN = 256 * MB
MOST_RESTARTS = 20
LONGEST_LINE = 100  # of a learner's code, where it is quoted


class Limits(NamedTuple):
    """The limits that an instructor can set."""

    cell_seconds: float = 20.0
    memory_mb: int = 2048

    @property
    def notebook_seconds(self) -> float:
        return max(10 * self.cell_seconds, 60.0)
