"""How long `goldfish lint` takes on a long history."""

import argparse
import io
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

from benchmarks.timing import median_seconds, report_time
from classroom.cli import main as goldfish
from goldfish import to_provider
from goldfish.messages.shape import Messages
from goldfish.providers import PROVIDERS

SECONDS_A_MESSAGE = 3 / 100_000
LINT = "import sys; from classroom.cli import main; sys.exit(main(['lint', sys.argv[1]]))"
PEER = {"json.load": "import json, sys; json.load(open(sys.argv[1]))"}


def conversation(length: int, with_tools: bool = True) -> Messages:
    messages: Messages = []
    while len(messages) < length:
        n = len(messages)
        messages.append({"role": "user", "content": f"When does ferry {n} leave the north dock?"})
        if with_tools:
            call = {"id": f"call_{n}", "name": "ferry_time", "arguments": {"ferry": n}}
            result = {"id": call["id"], "content": "09:40", "is_error": False}
            messages.append({"role": "assistant", "content": "", "tool_calls": [call]})
            messages.append({"role": "tool_results", "results": [result]})
        messages.append({"role": "assistant", "content": f"Ferry {n} leaves at 09:40."})
    return messages


def files(length: int) -> dict[str, str]:
    messages = conversation(length)
    return {
        "neutral": json.dumps(messages),
        **{provider: json.dumps(to_provider(messages, provider)) for provider in PROVIDERS},
        "plain text, in four formats": json.dumps(conversation(length, with_tools=False)),
        "a fault in every turn": json.dumps([m for m in messages if "results" not in m]),
        "printed Python": repr(messages),
    }


def lint_file(path: Path) -> None:
    with redirect_stdout(io.StringIO()):
        goldfish(["lint", str(path), "--json"])


def as_a_log(messages: Messages) -> str:
    """Pretty-printed with a time before each line, between other lines and a traceback."""
    lines = ["[", *(f" {message!r}," for message in messages), "]", "Traceback (most recent"]
    return "starting\n" + "".join(f"{n % 60:02}s {line}\n" for n, line in enumerate(lines))


def as_a_session(messages: Messages) -> str:
    """One print a turn, of a list that keeps its last two turns."""
    ends = range(8, len(messages) // 2, 4)
    return "".join(f"You: and then?\n{messages[end - 8 : end]}\nBot: Yes.\n" for end in ends)


def cost_of(code: str, path: Path) -> tuple[float, float]:
    """CPU seconds and peak megabytes of a new Python that runs `code`. It needs Linux."""
    with subprocess.Popen([sys.executable, "-c", code, path], stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, f"{code} failed"
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3


def report_growth(length: int, path: Path) -> None:
    writers: dict[str, Callable[[Messages], str]]
    writers = {"JSON": json.dumps, "a log": as_a_log, "a session": as_a_session}
    for name, write in writers.items():
        for size in (length // 10, length):
            with ProcessPoolExecutor(1) as pool:  # or a child's peak would start at this one's
                pool.submit(save, path, write, size).result()
            for label, code in {"lint": LINT, **(PEER if name == "JSON" else {})}.items():
                seconds, peak = cost_of(code, path)
                print(f"{label}, {size:,} messages as {name}: {seconds:.1f} s, {peak:,.0f} MB")


def save(path: Path, write: Callable[[Messages], str], size: int) -> None:
    path.write_text(write(conversation(size)), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=100_000)
    parser.add_argument("--growth", action="store_true", help="compare with a tenth of the size")
    args = parser.parse_args()
    length = args.messages
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "history")
        if args.growth:
            return report_growth(length, path)
        for name, text in files(length).items():
            path.write_text(text, encoding="utf-8")
            (seconds,) = median_seconds(partial(lint_file, path), rounds=3)
            report_time(f"lint {length:,} messages, {name}", seconds, length * SECONDS_A_MESSAGE)


if __name__ == "__main__":
    main()
