# %% [markdown]
# # 02 Rain

# %%
from pathlib import Path

rain = [int(word) for word in Path("files/rain.txt").read_text().split()]
rain

# %%
from pathlib import Path

total = Exercise("total", variable="total")


@total.starts_as
def starter():
    total = ...
    return total


@total.solved_by
def solution(rain):
    total = sum(rain)
    return total


@total.judged_by
def judge(answer, draw):
    if answer != sum(map(int, Path("files/rain.txt").read_text().split())):
        raise Wrong("wrong-total", f"`total` is {answer}.", "The sum of `rain`.")


# %%
import math

distance = Exercise(
    "distance",
    imports="import math",
    hints=["Square the difference on each axis.", "Add the squares, and take the root."],
    takeaway="That is Pythagoras.",
    mistakes=[Mistake("no-root", "math.sqrt", "", "It leaves out the square root.")],
    ready_made=math.dist,
)


@distance.starts_as
def starter(a, b):
    """Return the distance between two points, each an (x, y)."""
    ...


@distance.solved_by
def solution(a, b):
    return math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2)


@distance.tried_on
def cases(draw):
    yield Case("3 across and 4 up", (1, 1), (4, 5))
    yield Case("any two points", (draw.randint(-9, 9), 0), (2, draw.random()))


# %%
wet_days = Exercise("wet_days")


@wet_days.starts_as
def starter(days):
    """Return the days on which it rained, in any order."""
    ...


@wet_days.solved_by
def solution(days):
    return [day for day, millimetres in days.items() if millimetres]


@wet_days.tried_on
def cases(draw):
    yield Case("a dry day between wet ones", {"Mon": 2, "Tue": 0, "Wed": draw.randint(1, 9)})


@wet_days.leaves_free
def any_order(seen):
    if isinstance(seen.value, list):
        seen.value = sorted(seen.value)


@wet_days.differs_by
def dry_day(got, wanted):
    if isinstance(got.value, list) and len(got.value) > len(wanted.value):
        raise Wrong("dry-day", "It counts a dry day.", "Only the wet ones.")


# %%
from checker.behaviour import Script, Toolbox

forecast = Exercise("forecast")


@forecast.starts_as
def starter(llm, tools, city):
    """Run the tool "rain" for the city, and return what the model says of its result."""
    ...


@forecast.solved_by
def solution(llm, tools, city):
    return llm.send([{"role": "user", "content": tools["rain"](city=city)}]).text


@forecast.tried_on
def cases(draw):
    tools = Toolbox({"rain": lambda city: f"4 mm in {city}"})
    yield Case("a wet city", Script(["Take a coat."]), tools, "Bergen")


# %%
middle = Exercise("middle", private=True)


@middle.starts_as
def starter(values):
    """Return the middle one of an odd number of values, by size."""
    ...


@middle.solved_by
def solution(values):
    return sorted(values)[len(values) // 2]


@middle.tried_on
def cases(draw):
    yield Case("five values", [77113, 1, 5, 2, draw.randint(6, 99)])
