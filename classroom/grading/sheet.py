"""A CSV file as a spreadsheet saved it, in which cells can be set and every other byte is kept."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from goldfish.errors import UnreadableFile
from goldfish.reading import text_and_encoding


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


def quote(text: str, delimiters: str, *, always: bool = False) -> str:
    is_plain = not always and not set(text) & {*delimiters, *'"\r\n'}
    return text if is_plain else '"' + text.replace('"', '""') + '"'


def unclosed_quote(line: int) -> UnreadableFile:
    return UnreadableFile(f'Line {line} opens a quote (") and does not close it. Mend that line.')
