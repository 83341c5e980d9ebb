"""`python -m tests.mutation` prints the mutation counts, as docs/checker.md has them."""

import argparse
from collections import Counter

from checker.exercises import exercises_by_lesson
from tests.lessons import QUICK_EXERCISES
from tests.mutation.observing import PROBES
from tests.mutation.trials import (
    CELL_RAISES,
    EXPLAINED,
    GENERIC,
    NAMED,
    RIGHT_FAILED,
    SAME,
    WRONG_PASSED,
    other_answers,
    trials_of,
)

COLUMNS = (CELL_RAISES, SAME, RIGHT_FAILED, WRONG_PASSED, NAMED, EXPLAINED, GENERIC)


def row(label, counts):
    different = sum(counts[kind] for kind in (WRONG_PASSED, NAMED, EXPLAINED, GENERIC))
    shares = [counts[NAMED] + counts[EXPLAINED], counts[NAMED]]
    cells = [label, counts.total(), *(counts[kind] for kind in COLUMNS)]
    cells += [f"{share / max(different, 1):.1%}" for share in shares]
    return f"| {' | '.join(map(str, cells))} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exercises", nargs="*", help="only these")
    parser.add_argument("--by", choices=["lesson", "exercise", "operator"], default="lesson")
    parser.add_argument("--alternatives", action="store_true", help="mutate the other answers")
    parser.add_argument("--show", choices=COLUMNS, help="print each such variant, with its verdict")
    parser.add_argument("--free", action="store_true", help="list what each task leaves free")
    args = parser.parse_args()
    if args.free:
        print(*(f"| `{name}` | {p.free} |" for name, p in PROBES.items() if p.free), sep="\n")
        return
    groups = {}
    for lesson, exercise, trial in _trials(args):
        label = {"lesson": lesson, "exercise": exercise.name, "operator": trial.operator}[args.by]
        groups.setdefault(label, Counter())[trial.kind] += 1
        if trial.kind == args.show:
            print(trial.source, trial.message, sep="\n\n", end="\n\n\n")
    print(f"| {args.by} | variants | {' | '.join(COLUMNS)} | specific | named only |")
    print("|-" + "|-:" * (len(COLUMNS) + 3) + "|")
    for label, counts in [*groups.items(), ("all", sum(groups.values(), Counter()))]:
        print(row(label, counts))


def _trials(args):
    for lesson, exercises in exercises_by_lesson().items():
        for exercise in exercises:
            if exercise.name in (args.exercises or QUICK_EXERCISES):
                for code in other_answers(exercise) if args.alternatives else [exercise.solution]:
                    yield from ((lesson, exercise, trial) for trial in trials_of(exercise, code))


if __name__ == "__main__":
    main()
