"""The lessons, in order."""

from typing import NamedTuple


class Lesson(NamedTuple):
    stem: str
    title: str

    @property
    def number(self) -> str:
        return self.stem[:2]

    @property
    def notebook(self) -> str:
        return f"{self.stem}.ipynb"


LESSONS = (
    Lesson("00_start_here", "Start here"),
    Lesson("01_two_calls", "Two calls"),
    Lesson("02_keeping_the_conversation", "Keeping the conversation"),
    Lesson("03_a_turn_function", "A turn function"),
    Lesson("04_what_it_costs", "What it costs"),
    Lesson("05_append_both_parts", "Append both parts"),
    Lesson("06_match_by_id", "Match by id"),
    Lesson("07_four_wire_formats", "One shape, four wire formats"),
    Lesson("08_the_window_fills", "The window fills"),
    Lesson("09_trim", "Trim"),
    Lesson("10_clear_and_summarise", "Clear and summarise"),
    Lesson("11_capstone", "Capstone"),
)
