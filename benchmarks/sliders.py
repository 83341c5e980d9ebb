"""How long the kernel takes to redraw after a slider moves. The browser's part is not timed."""

from itertools import cycle

from benchmarks.timing import median_seconds, report_time
from goldfish.views.cost import cost_sliders
from goldfish.views.window import window_slider

TARGET_SECONDS = 0.150


def main() -> None:
    cost = cost_sliders(3.0)
    roles = ("user", "assistant")
    window = window_slider(
        [{"role": roles[n % 2], "content": "The ferry leaves at nine. " * 6} for n in range(1000)]
    )
    moves = [
        ("cost slider, turns", cost.turns, cycle(range(200, 1, -13))),
        ("cost slider, tokens a message", cost.tokens, cycle(range(10, 1000, 70))),
        ("window slider, 1,000 messages", window.size, cycle(range(500, 40_000, 2500))),
    ]
    for name, control, values in moves:
        (seconds,) = median_seconds(lambda c=control, v=values: setattr(c, "value", next(v)))
        report_time(name, seconds, under=TARGET_SECONDS)


if __name__ == "__main__":
    main()
