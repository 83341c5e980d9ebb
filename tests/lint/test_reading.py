"""What every reader of a user's file, and every quotation from one, has in common."""

import json
import re

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from classroom.authoring.source import read_cells
from classroom.grading.notebook_file import read_notebook
from classroom.grading.sheet import Sheet
from goldfish import load
from goldfish.errors import UnreadableFile
from goldfish.files.reading import decode
from goldfish.support import paths
from goldfish.support.text import shorten

WESTERN = ["Zoë Núñez", "François Côté", "Siobhán O’Neil", "20 °C — “warm”", "Þóra", "£5", "é"]
OTHERS = ["Łukasz", "王伟", "Ольга", "محمد", "Nguyễn Thị Hương", "🌧🌧🌧", "File → New → Terminal"]
OTHERS += ['<meta charset="cp1252"> é', '<?xml version="1.0" encoding="latin-1"?> ř']
MARKED = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
MARK = "\ufeff"
ANY_TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0" + MARK), min_size=1)
AMONG_ASCII = st.builds("{}{}{}".format, st.just("x = 1\n" * 200), ANY_TEXT, st.just("\n"))


@pytest.mark.parametrize("times", [1, 40])
@pytest.mark.parametrize("words", WESTERN + OTHERS)
def test_text_comes_back_as_it_was_written(words, times):
    as_json = json.dumps([{"role": "user", "content": words}] * times, ensure_ascii=False)
    for text in (words, as_json, "name;username\r\n" + f"{words};someone\r\n" * times):
        for encoding in ["utf-8", "utf-8-sig", "utf-16", "utf-32"] + ["cp1252"] * (
            words in WESTERN
        ):
            assert decode(text.encode(encoding)) == text, encoding


@given(ANY_TEXT | AMONG_ASCII)
@example("")
def test_any_text_survives_in_utf_8(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize("encoding", MARKED)
@given(ANY_TEXT | AMONG_ASCII)
def test_any_text_survives_behind_a_byte_order_mark(encoding, text):
    assert decode((MARK + text).encode(encoding)) == text


@given(st.text(st.characters(codec="cp1252", exclude_characters="\0")))
def test_any_text_survives_in_windows_1252_unless_its_bytes_are_another_texts(text):
    contents = text.encode("cp1252")
    is_also_utf_8 = contents.decode(errors="ignore").encode() == contents
    assume(text.isascii() or not is_also_utf_8)
    assume(not text.startswith(("ÿþ", "þÿ", "ï»¿")))
    assert decode(contents) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@given(ANY_TEXT)
def test_any_text_survives_in_a_saved_conversation(tmp_path_factory, encoding, text):
    messages = [{"role": "user", "content": f"Say {text}"}]
    document = {"format": "goldfish-conversation", "version": 1, "messages": messages}
    path = tmp_path_factory.getbasetemp() / "any text.json"
    path.write_bytes(json.dumps(document, ensure_ascii=False).encode(encoding))
    assert load(path) == messages


@pytest.mark.parametrize(
    "contents",
    [
        "name\nZoë\n".encode("utf-16-le"),
        "name\nZoë\n".encode("utf-32-be"),
        "name\nZoë\n".encode("utf-16")[:-1],
        "Zoë ".encode("utf-8-sig") + "Núñez".encode("cp1252"),
        "名前、学籍番号\n山田太郎、1\n".encode("shift_jis"),
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        bytes(range(256)),
    ],
)
def test_what_would_be_garbled_is_refused_with_no_other_noise(contents, capsys):
    with pytest.raises(UnreadableFile, match="Save it again, as UTF-8"):
        decode(contents)
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_one_sign_in_a_long_file_reaches_the_lesson_the_grader_and_the_upload(tmp_path, encoding):
    path, code = tmp_path / "file", "x = 1\n" * 300 + 'print("£5 at 20 °C")'
    path.write_bytes(f"# %%\n{code}".encode(encoding))
    assert [cell.text for cell in read_cells(path)] == [code]
    notebook = {"cells": [{"cell_type": "code", "source": code}]}
    path.write_bytes(json.dumps(notebook, ensure_ascii=False).encode(encoding))
    assert read_notebook(path).code == [code]
    sheet = Sheet("name,mark\r\nZoë,\r\n".encode(encoding), ",")
    assert sheet.edited(1, {2: "5"}, insert=False) == "name,mark\r\nZoë,5\r\n".encode(encoding)


def test_no_lesson_or_page_holds_garbled_text():
    """UTF-8 that was taken for Windows-1252 starts each character with one of these."""
    garbled = re.compile("[ÂÃ][\xa0-\xbf]|â[€†‡ˆœ]|ðŸ|ï»¿|\ufffd")
    files = [*paths.NOTEBOOKS.rglob("*.ipynb"), *(paths.ROOT / "docs").glob("*.md")]
    assert files
    assert [path for path in files if garbled.search(path.read_text("utf-8"))] == []


@given(st.text("ab \n"), st.integers(1, 8))
def test_a_shortened_text_fits_and_shows_where_it_was_cut(text, length):
    short, whole = shorten(text, length), " ".join(text.split())
    assert len(short) <= length
    assert short == whole or (short.endswith("…") and whole.startswith(short[:-1]))
