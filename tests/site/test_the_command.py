import json
import shutil
import zipfile

import pytest

from classroom.site.runtime import FOLDER, write_runtime
from goldfish import GoldfishError
from goldfish.support import paths
from tests.lessons import BY_NUMBER
from tests.site.conftest import write_site
from tests.site.page import web_host


def test_it_has_the_chosen_lessons_as_they_are_and_none_solved(site):
    notebooks = sorted((site / "files").rglob("*.ipynb"))
    assert [path.name for path in notebooks] == [
        BY_NUMBER[n].notebook for n in (0, 1, 2, 3, 4, 12, 16, 17)
    ]
    for path in notebooks[:4]:  # the others link to different neighbours
        assert json.loads(path.read_bytes()) == json.loads(
            (paths.NOTEBOOKS / path.name).read_bytes()
        )
    with zipfile.ZipFile(next((site / FOLDER).glob("goldfish*.whl"))) as wheel:
        assert [name for name in wheel.namelist() if "solutions" in name] == []


def test_what_the_kernel_starts_with_is_compiled(site):
    wanted = {
        "python_stdlib.zip": "asyncio/tasks.pyc",
        "goldfish*.whl": "checker/__pycache__/core.",
    }
    for pattern, start in wanted.items():
        with zipfile.ZipFile(next((site / FOLDER).glob(pattern))) as archive:
            assert any(name.startswith(start) for name in archive.namelist())


def test_a_folder_with_other_files_is_left_alone(runtime, tmp_path, capsys):
    (tmp_path / "marks.csv").write_text("ada,3")
    assert write_site(tmp_path, runtime) == 2
    assert "marks.csv, which would be published" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["marks.csv"]


def test_a_runtime_that_is_not_there_is_named(tmp_path, capsys):
    with web_host(tmp_path) as host:
        for place in (tmp_path / "nowhere", host.url):
            assert write_site(tmp_path / "site", place, "--lessons", "00") == 2
            assert f"at {place} (" in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


def test_a_requirement_that_is_no_package_is_refused(runtime, tmp_path):
    with pytest.raises(GoldfishError, match="must name one package"):
        write_runtime(tmp_path, str(runtime), "-r more.txt")


def test_matplotlib_is_taken_from_a_runtime_that_has_it(
    site, runtime, tmp_path, monkeypatch, capsys
):
    """Only the files and the lock are seen to be right: these stand for wheels, and are empty."""
    full, out = shutil.copytree(runtime, tmp_path / "full"), tmp_path / "out"
    listed = json.loads((full / "pyodide-lock.json").read_bytes())["packages"]
    for name in ("matplotlib", "numpy", "pandas", "scipy"):
        (full / listed[name]["file_name"]).touch()
    out.mkdir()
    shutil.copy(next((site / FOLDER).glob("goldfish*.whl")), out)
    monkeypatch.setattr("shutil.which", lambda name: None)  # a site needs no Node.js
    write_runtime(out, str(full), 'Pandas  # tables\ntorch; sys_platform != "emscripten"\n')
    assert "slower to start" in capsys.readouterr().out
    packages = json.loads((out / "lock.json").read_bytes())["packages"]
    assert {"matplotlib", "numpy", "pandas"} <= set(packages) and "scipy" not in packages
    assert "goldfish.views.charts" in packages["matplotlib"]["imports"]
    assert all((out / each["file_name"]).is_file() for each in packages.values())
