"""`goldfish rehearse -- COMMAND...`: exit 0 with no fault, 1 with one, 2 if it could not finish."""

import argparse
import json
import sys
from pathlib import Path

from classroom.rehearsal.by_hand import rehearse_by_hand
from classroom.rehearsal.page import check_destination, write_page
from classroom.rehearsal.scripted import rehearse

STEP_SECONDS = 30.0


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] -- COMMAND..."
    parser.add_argument(
        "--call", metavar="TOOL", help="let the model call this tool, which then really runs"
    )
    parser.add_argument(
        "--by-hand", action="store_true", help="type nothing: you use the program yourself"
    )
    parser.add_argument("--json", action="store_true", help="write the report as JSON")
    parser.add_argument(
        "--page",
        metavar="FILE",
        type=Path,
        help="also write a web page, with each list and a chart",
    )
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=float,
        default=STEP_SECONDS,
        help=f"how long the program may take over one line (default: {STEP_SECONDS:g})",
    )
    parser.add_argument("--seed", type=int, help="draw the same words on every run")
    parser.add_argument(
        "command", metavar="COMMAND", nargs=argparse.REMAINDER, help="such as: python chat.py"
    )


def parse(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    args = parser.parse_args(words)
    if args.command[:1] == ["--"]:
        del args.command[0]
    if not args.command:
        parser.error(
            "give the command that starts your program: goldfish rehearse -- python chat.py"
        )
    if not args.timeout > 0:
        parser.error("--timeout must be more than 0")
    return args


def run(args: argparse.Namespace) -> int:
    if args.page:
        check_destination(args.page)
    if args.by_hand:
        screen = sys.stderr if args.json else sys.stdout
        report = rehearse_by_hand(args.command, args.call, args.seed, screen)
    else:
        report = rehearse(args.command, args.call, args.seed, args.timeout)
    if args.json:
        print(json.dumps(report.as_json()))
    else:
        print(report.as_text(with_calls=not args.by_hand))  # by hand, each was shown as it came
    if args.page:
        write_page(report, args.page)
    return report.exit_status
