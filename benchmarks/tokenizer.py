"""`tokenize` beside the `tokenizers` package: how often each gets the server's count, and how fast.

It downloads the model's tokenizer.json (2 MB) for that package, and runs every lesson.
"""

import json
import os
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from tokenizers import Tokenizer

from benchmarks.timing import median_seconds, report_ratio
from checker.course import installed_course
from goldfish import tokenize
from goldfish.messages import tokenizer
from goldfish.recorded.chat_template import prompt_text
from goldfish.recorded.file import ENDPOINT, read_recordings, recordings_path, request_key
from goldfish.support.paths import NOTEBOOKS, ROOT

# A recording keeps only a hash of its request, so the requests are noted as the lessons send them.
NOTE_EACH_REQUEST = """
import json as _json
from goldfish.recorded import transport as _transport

def _find(self, body, find=_transport.Replay.find):
    with open({path!r}, "a", encoding="utf-8") as file:
        print(_json.dumps(body), file=file)
    return find(self, body)

_transport.Replay.find = _find
"""


def requests_of_the_lessons():
    os.environ["GOLDFISH_MODEL"] = "recorded"
    with tempfile.TemporaryDirectory() as folder:
        noted = Path(folder, "requests.jsonl")
        Path(folder, "llm.py").write_bytes((NOTEBOOKS / "llm.py").read_bytes())
        for lesson in installed_course().lessons:
            notebook = nbformat.read(NOTEBOOKS / "solutions" / lesson.notebook, 4)
            first = nbformat.v4.new_code_cell(NOTE_EACH_REQUEST.format(path=str(noted)))
            notebook.cells.insert(0, first)
            NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
        return [json.loads(line) for line in noted.read_text("utf-8").splitlines()]


def recorded_prompts():
    """Each prompt that the lessons send in Ollama's own format, with the server's count of it."""
    recordings = read_recordings(recordings_path())
    counts, shortened = {}, set()
    for body in requests_of_the_lessons():
        key = request_key(body)
        count = key in recordings and recordings[key]["response"][-1].get("prompt_eval_count")
        if count and body.get("truncate"):
            shortened.add(key)  # the server was free to drop messages, so its prompt is unknown
        elif count and ENDPOINT in body:
            counts[body["prompt"]] = count
        elif count:
            counts[prompt_text(body["messages"], body.get("tools") or [])] = count
    print(f"left out: {len(shortened)} requests from which the server was free to drop messages")
    return counts


def compare_speed(name, text, peer):
    def ours_with_no_word_known():
        tokenizer._tokens_of_word.cache_clear()
        return tokenize(text)

    ours, theirs = median_seconds(ours_with_no_word_known, lambda: peer.tokenize(text))
    report_ratio(f"tokenize {name}, {len(text):,} characters", ours, "tokenizers", theirs, 0.5)


def main():
    peer = Tokenizer.from_pretrained("HuggingFaceTB/SmolLM2-1.7B-Instruct").compile()
    counts = recorded_prompts()
    for name, cut in [("tokenize", tokenize), ("tokenizers", peer.tokenize)]:
        exact = sum(len(cut(prompt)) == count for prompt, count in counts.items())
        print(f"{name} counts {exact} of {len(counts)} recorded prompts exactly")
    compare_speed("the longest recorded prompt", max(counts, key=len), peer)
    manual = "".join(page.read_text("utf-8") for page in sorted((ROOT / "docs").glob("*.md")))
    compare_speed("the manual", manual, peer)


if __name__ == "__main__":
    main()
