"""The claims of lessons 01 to 04, and the solution notebooks, on the real model."""

from itertools import pairwise

import ollama
import pytest

from goldfish import connect, ollama_settings
from tests.lessons import LESSONS, notebook_path
from tests.nbval_run import nbval


def user(text):
    return {"role": "user", "content": text}


def stored(text):
    return {"role": "assistant", "content": text}


@pytest.fixture
def llm(live_ollama, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", live_ollama.url)
    monkeypatch.setenv("GOLDFISH_MODEL", f"ollama:{live_ollama.model}")
    return connect()


def test_bare_connect_finds_the_model(llm, monkeypatch):
    monkeypatch.delenv("GOLDFISH_MODEL")
    assert connect().name.startswith(llm.name)


def test_it_forgets_priya_without_the_list_and_recalls_her_with_it(llm):
    tell, ask = user("Hi, my name is Priya."), user("What is my name?")
    greeting = stored(llm.send([tell]).text)
    assert "Priya" not in llm.send([ask]).text
    assert "Priya" in llm.send([tell, greeting, ask]).text
    assert "Marco" in llm.send([user("Hi, my name is Marco."), stored("Hello."), ask]).text


@pytest.mark.long
def test_it_recalls_teal_through_the_ollama_package(llm):
    model, options = ollama_settings(llm)
    messages = []
    for text in ("My favourite colour is teal.", "What is my favourite colour?"):
        messages.append(user(text))
        response = ollama.Client(**options).chat(model, messages, options={"temperature": 0})
        messages.append(stored(response.message.content))
    assert "teal" in messages[-1]["content"].lower()


@pytest.mark.long
def test_input_tokens_rise_every_turn(llm):
    messages = [{"role": "system", "content": "Answer in five words."}]
    for topic in ("soil", "seeds", "water", "frost", "bees", "pots"):
        messages.append(user(f"Give me one tip about {topic}."))
        messages.append(stored(llm.stream(messages).reply.text))
    usages = [call.reply.usage for call in llm.log]
    assert all(later.input_tokens > earlier.total_tokens for earlier, later in pairwise(usages))


# The later lessons' live runs are long, so test_long_conversations.py has shortened ones.
@pytest.mark.parametrize("lesson", [*LESSONS[:8], LESSONS[16]], ids=lambda lesson: lesson.number)
@pytest.mark.long
def test_the_solution_notebook_passes_its_checks_live(llm, lesson):
    run = nbval("--nbval-lax", notebook_path(lesson, solved=True), GOLDFISH_STRICT="1")
    assert run.returncode == 0, run.stdout
