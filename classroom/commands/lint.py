"""`goldfish lint FILE...`: exit 0 with no error, 1 with errors, 2 if a file is unreadable."""

import argparse
import gc
import json
import os
import sys
from pathlib import Path
from typing import BinaryIO

from goldfish.errors import UnreadableFile
from goldfish.linting.conversations import conversations_in
from goldfish.linting.judge import judge
from goldfish.linting.report import Report, footing, heading
from goldfish.rules.finding import FORMATS
from goldfish.support.text import harmless

STANDARD_INPUT = "-"
EXIT_ERRORS, EXIT_UNREADABLE = 1, 2


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="*",
        help="JSON, JSON Lines or text with printed lists in it; - or none for standard input",
    )
    parser.add_argument("--format", choices=FORMATS, help="the format, instead of detecting it")
    parser.add_argument("--json", action="store_true", help="write the findings as JSON")
    parser.add_argument(
        "--sending", action="store_true", help="the list must also be ready for a reply"
    )


def parse(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    args = parser.parse_intermixed_args(words)
    if not args.files and (sys.stdin is None or sys.stdin.isatty()):
        parser.error("name a file, or - to paste the list")
    return args


def run(args: argparse.Namespace) -> int:
    gc.disable()  # a long history is millions of objects with no cycles, and scanning them is slow
    try:
        return _lint_files(args)
    finally:
        gc.enable()


def _lint_files(args: argparse.Namespace) -> int:
    status, records = 0, []
    for name in args.files or [STANDARD_INPUT]:
        try:
            conversations = conversations_in(_source(name), args.format)
        except UnreadableFile as error:
            print(harmless(f"goldfish lint: {name}: {error}"), file=sys.stderr)
            status = EXIT_UNREADABLE
            continue
        reports = judge(conversations, args.format, args.sending)
        for number, report in zip((c.number for c in conversations), reports, strict=True):
            status = max(status, EXIT_ERRORS if report.errors else 0)
            if args.json:
                records.append({"file": name, "conversation": number, **report.as_json()})
            else:
                label = f"{name}, conversation {number}" if conversations[-1].number > 1 else name
                _write(harmless(_as_text(label, report)))
    if args.json:
        _write(json.dumps(records))
    return status


def _source(name: str) -> Path | BinaryIO:
    if name != STANDARD_INPUT:
        return Path(name)
    if sys.stdin is None:
        raise UnreadableFile("Standard input is closed. Name a file instead.")
    return sys.stdin.buffer


def _as_text(label: str, report: Report) -> str:
    lines = [
        f"{label}: {heading(finding)}\n  {finding.message}\n  {footing(finding)}"
        for finding in report.findings
    ]
    return "\n".join([*lines, f"{label}: {report.summary}"])


def _write(text: str) -> None:
    try:
        print(text, flush=True)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
