"""The methods that are compared, and the settings they share."""

from collections.abc import Callable
from typing import Any

from goldfish.comparison import policies
from goldfish.comparison.play import Outcome, play
from goldfish.comparison.script import Script, load_script
from goldfish.connecting.connection import connect
from goldfish.errors import GoldfishError
from goldfish.providers.ollama.adapter import OllamaAdapter
from goldfish.recorded.file import Recording, recordings_path
from goldfish.recorded.stand_in_server import respond
from goldfish.recorded.transport import Replay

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
# Lesson 11 loops over METHODS and speaks of six, in learners' own copies too.
_RECORDED = METHODS | {"recall": policies.recall_to_fit}


def measure(
    method: str | policies.Policy,
    model: str | None = "recorded",
    *,
    script: Script | None = None,
    budget: int = BUDGET,
    on_step: Callable[[], object] = lambda: None,
) -> Outcome:
    """Play the conversation under one of METHODS, "recall", or a policy function of your own.

    `model` is as for `connect`, and must be on Ollama or recorded. Only the named methods are
    recorded: the stand-in answers any other list, and the outcome says so.
    """
    policy = _RECORDED.get(method) if isinstance(method, str) else method
    if not callable(policy):
        raise GoldfishError(f"{method!r} is not a policy function, nor one of {list(_RECORDED)}.")
    if not isinstance(connect(model).adapter, OllamaAdapter):
        raise GoldfishError('measure needs a model on Ollama, or "recorded": it sets the window.')
    if method == "silent overflow":
        llm = connect(model, num_ctx=budget, overflow="drop")
    else:
        llm = connect(model, num_ctx=WIDE_WINDOW)
    if llm.kind == "recorded" and policy not in _RECORDED.values():
        assert isinstance(llm.adapter, OllamaAdapter)
        llm.adapter.transport = _NeverRecorded(recordings_path())
    return play(llm, script or load_script(), policy, budget, on_step)


class _NeverRecorded(Replay):
    """A learner's policy is not the course's to record, so `record` and `build` must not insist."""

    def find(self, body: dict[str, Any]) -> Recording:
        return self.recording_of(body) or {"status": 200, "response": respond(body)}
