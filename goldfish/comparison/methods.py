"""The methods that are compared, and the settings they share."""

from collections.abc import Callable

from goldfish.comparison import policies
from goldfish.comparison.play import Outcome, play
from goldfish.comparison.script import Script, load_script
from goldfish.connection import connect
from goldfish.errors import GoldfishError

BUDGET = 700
WIDE_WINDOW = 4096  # holds the whole conversation

METHODS: dict[str, policies.Policy] = {
    "keep all": policies.keep_all,
    "silent overflow": policies.keep_all,
    "trim": policies.trim_to_fit,
    "clear": policies.clear_old_results,
    "summarise": policies.summarise_when_full,
    "combination": policies.combination,
}


def measure(
    method: str | policies.Policy,
    model: str | None = "recorded",
    *,
    script: Script | None = None,
    budget: int = BUDGET,
    on_step: Callable[[], object] = lambda: None,
) -> Outcome:
    """Play the conversation under one of METHODS, or under a policy of your own.

    `model` is as for `connect`, and must be on Ollama or recorded. Only METHODS are recorded.
    """
    policy = METHODS.get(method) if isinstance(method, str) else method
    if not callable(policy):
        raise GoldfishError(f"{method!r} is not a policy function, nor one of {list(METHODS)}.")
    if method == "silent overflow":
        llm = connect(model, num_ctx=budget, overflow="drop")
    else:
        llm = connect(model, num_ctx=WIDE_WINDOW)
    return play(llm, script or load_script(), policy, budget, on_step)
