"""What one submission may use."""

from typing import NamedTuple

MB = 2**20
LARGEST_NOTEBOOK = 64 * MB
MOST_NOTEBOOKS = 200  # of one learner
DEEPEST_FOLDER = 8
MOST_OUTPUT = 20_000_000  # characters, from one cell
LARGEST_FILE_WRITTEN = 256 * MB
MOST_RESTARTS = 20


class Limits(NamedTuple):
    """The limits that an instructor can set."""

    cell_seconds: float = 20.0
    memory_mb: int = 2048

    @property
    def notebook_seconds(self) -> float:
        return max(10 * self.cell_seconds, 60.0)
