"""Running an exercise's cell as a notebook would, to get the answer that it hands to `check`."""

import contextlib
import io
import json
import linecache
from itertools import count
from pathlib import Path

import httpx
import ollama

from checker.exercises import all_exercises
from goldfish import LLM, ollama_settings
from goldfish.client.log import ALL_CALLS
from goldfish.providers.ollama.adapter import OllamaAdapter, OllamaOptions

WRONG_ANSWERS = ("released_mistakes.json", "wrong_answers.json")
_cell_numbers = count()


def parrot():
    """A model with a different reply to each call, under the real adapter and the real log."""
    numbers = count()

    def reply(request):
        message = {"role": "assistant", "content": f"Reply number {next(numbers)}."}
        body = json.dumps({"message": message, "done": True}).encode()
        return httpx.Response(200, stream=httpx.ByteStream(body))

    adapter = OllamaAdapter(
        "http://parrot.invalid", "parrot", httpx.MockTransport(reply), OllamaOptions()
    )
    return LLM(adapter, "parrot", "live")


def run_cell(source, **names):
    filename = f"<cell {next(_cell_numbers)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    namespace = {"__name__": "__main__", **names}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(compile(source, filename, "exec"), namespace)
    return namespace


def answer_from(exercise, source, llm=None):
    """The cell runs in a fresh namespace, with an empty call log."""
    names = {}
    if exercise.variable:
        ALL_CALLS.clear()
        llm = llm or parrot()
        model, options = ollama_settings(llm)
        names = {"llm": llm, "chat": ollama.Client(**options).chat, "MODEL": model}
    return run_cell(source, **names)[exercise.answer_name]


def right_answer(name):
    return all_exercises()[name].also_solved_by


def wrong_edits(exercise):
    """Each (old, new) that makes its solution wrong: those it declares, and those kept as tests."""
    edits = [(mistake.old, mistake.new) for mistake in exercise.mistakes]
    for name in WRONG_ANSWERS:
        kept = json.loads(Path(__file__).with_name("checker").joinpath(name).read_bytes())
        edits += [(old, new) for whose, old, new in kept if whose == exercise.name]
    return list(dict.fromkeys(edits))
