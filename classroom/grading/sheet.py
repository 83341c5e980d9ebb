"""A CSV file as a spreadsheet saved it, in which cells can be set and every other byte is kept."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from classroom.grading.limits import MB
from classroom.grading.names import letters
from goldfish.errors import UnreadableFile
from goldfish.files.reading import read_bytes, text_and_encoding

LARGEST_SHEET = 4 * MB


class Row(NamedTuple):
    line: int
    cells: list[str]
    text: str  # as it came, with its line end

    def cell(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""


class Sheet:
    def __init__(self, contents: bytes, delimiter: str) -> None:
        self._contents, self.delimiter = contents, delimiter
        self._text, self._encoding = text_and_encoding(contents)
        self._body = self._text.rstrip("\x1a\x00")

    def rows(self) -> Iterator[Row]:
        lines, start = list(io.StringIO(self._body, newline="")), 0
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True)
        try:
            for cells in reader:
                yield Row(start + 1, cells, "".join(lines[start : reader.line_num]))
                start = reader.line_num
        except csv.Error:  # a cell past the module's limit
            raise unclosed_quote(start + 1) from None

    def is_closed(self, row: Row) -> bool:
        """The csv module lets a quote run on into the next rows, or to the end of the file."""
        quoted = (cell for cell in self._split(row)[0] if cell.lstrip(" ").startswith('"'))
        return all(re.fullmatch(r' *"([^"]|"")*+"([^\r\n"]*)', cell) for cell in quoted)

    def _split(self, row: Row) -> tuple[list[str], str]:
        text, between = row.text.rstrip("\r\n"), re.escape(self.delimiter)
        cells = re.findall(
            rf'((?: *"(?:[^"]|"")*+")?[^{between}]*){between}', text + self.delimiter
        )
        return cells, row.text[len(text) :]

    def edited(self, column: int, values: dict[int, str], *, insert: bool) -> bytes:
        """The file with `values`, which are keyed by line, in a column that is there or is new."""
        texts = []
        for row in self.rows():
            cells, ending = self._split(row)
            if row.line in values:
                cells += [""] * (column + (not insert) - len(cells))
                always = all(cell.startswith('"') for cell in cells)
                cells[column : column + (not insert)] = [
                    quote(values[row.line], self.delimiter, always=always)
                ]
            texts.append(self.delimiter.join(cells) + ending)
        byte_order_mark = self._contents.removesuffix(self._text.encode(self._encoding))
        text = "".join(texts) + self._text[len(self._body) :]
        return byte_order_mark + text.encode(self._encoding, "replace")


def read_table(
    path: Path, headings: set[str], is_an_export: Callable[[list[Row]], object] = lambda _: False
) -> tuple[Sheet, list[Row]]:
    """Return a file's rows from its header on, or no rows if none has any of `headings`.

    Where `is_an_export` knows the file by its first rows, the first is the header.
    """
    too_large = f"It is over {LARGEST_SHEET // MB} MB. Is it the right file?"
    contents = read_bytes(path, LARGEST_SHEET, too_large)
    if contents.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UnreadableFile("It is a workbook. Save it as CSV, and use that file.")
    # The row that names the most columns is the header: a title, or "Student, Test", may name one.
    headers = []
    for delimiter in ",;\t|":
        sheet = Sheet(contents, delimiter)
        top = list(islice(sheet.rows(), 20))
        if is_an_export(top):
            return sheet, list(sheet.rows())
        for place, row in enumerate(top):
            headers.append((len(headings.intersection(map(letters, row.cells))), place, sheet))
    known, start, best = max(headers, key=lambda header: header[0], default=(0, 0, sheet))
    if known:
        return best, list(best.rows())[start:]
    if runs_on := next((row for row in top if not sheet.is_closed(row)), None):
        raise unclosed_quote(runs_on.line)
    return sheet, []


def cells_of(sheet: Sheet, row: Row, header: list[str], one_line: set[str]) -> list[str]:
    """Return a row's cells, if they fit the header. `one_line` are columns that hold no prose."""
    cells = [", ".join(filter(None, row.cells))] if len(header) == 1 else row.cells
    short = (cell for title, cell in zip(header, cells, strict=False) if title in one_line)
    has_run_on = any("\n" in cell and sheet.delimiter in cell for cell in short)
    if has_run_on or not sheet.is_closed(row):
        raise unclosed_quote(row.line)
    if any(map(str.strip, cells[len(header) :])):
        raise UnreadableFile(
            f"Line {row.line} has more cells than the header. Put quotes round a cell that "
            f"holds {sheet.delimiter!r}."
        )
    return cells


def quote(text: str, delimiters: str, *, always: bool = False) -> str:
    is_plain = not always and not set(text) & {*delimiters, *'"\r\n'}
    return text if is_plain else '"' + text.replace('"', '""') + '"'


def unclosed_quote(line: int) -> UnreadableFile:
    return UnreadableFile(f'Line {line} opens a quote (") and does not close it. Fix that line.')
