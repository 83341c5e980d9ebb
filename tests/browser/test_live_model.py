"""A learner with a live model, for which a loopback server stands in."""

import threading

import pytest
from playwright.sync_api import expect

from checker.cells import cell_source
from checker.exercises import all_exercises
from tests.browser.lab import notebook_name
from tests.client.conftest import echo

MARKUP = "<b>It costs $1 or $2</b>"


@pytest.fixture
def asked_slowly(server):
    """Set once the server has the question "Slowly", which it answers only after the test."""
    asked, over = threading.Event(), threading.Event()

    def chat(body):
        if body["messages"][-1]["content"] == "Slowly":
            asked.set()
            over.wait()
        return echo(body)

    server.chat = chat
    yield asked
    over.set()


def test_a_slow_call_says_so_and_can_be_interrupted(live_lab, asked_slowly):
    lesson = live_lab.open(notebook_name("03"))
    expect(lesson.cell("import check").run()).to_contain_text("A live model answers")
    cell = lesson.cell("answer-turn")
    cell.write(
        f'talk = [dict(role="user", content={MARKUP!r})]\n'
        'talk.append(dict(role="assistant", content=llm.send(talk).text))\n'
        'talk.append(dict(role="user", content="Slowly"))\n'
        'print("Done")'
    ).run()
    expect(cell.output.locator("pre")).to_have_text("Done")  # "Waiting" has left no trace

    cell.write("llm.send(talk)").start()
    assert asked_slowly.wait(90)
    expect(cell.output).to_contain_text("Waiting for ollama:tiny")
    live_lab.menu("Kernel", "Interrupt Kernel")
    expect(cell.output).to_contain_text("KeyboardInterrupt: you stopped the call")
    lesson.wait_until_idle()

    picture = cell.write("show(talk)").run()
    expect(picture).to_contain_text("3 messages")
    expect(picture).to_contain_text(f"You said {MARKUP}")
    assert picture.locator("b").count() == lesson.maths.count() == 0


def test_chatting_in_the_capstone(live_lab, server, asked_slowly):
    lesson = live_lab.open(notebook_name("11"))
    lesson.cell("import check").run()
    policy = all_exercises()["memory_policy"]
    lesson.cell("answer-memory_policy").write(cell_source(policy, policy.solution)).run()
    chat = lesson.cell("chat_widget(").run()
    box = chat.get_by_placeholder("Say something")

    def say(text):
        box.fill(text)
        box.press("Enter")

    say(MARKUP)
    expect(chat).to_contain_text(f"You said {MARKUP}")
    expect(chat.get_by_role("button", name="Stop")).to_be_disabled()
    assert chat.locator("b").count() == lesson.maths.count() == 0

    say("Slowly")
    assert asked_slowly.wait(90)
    expect(chat).to_contain_text("Waiting for ollama:tiny")
    chat.get_by_role("button", name="Stop").click()
    expect(chat).to_contain_text("The list is as it was")

    say("Again")
    expect(chat).to_contain_text("You said Again")
    expect(chat.get_by_alt_text("Input tokens a turn: 1234, 1234.")).to_be_visible()
    sent = [message["content"] for message in server.chats[-1]["messages"]]
    assert sent[1:] == [MARKUP, f"You said {MARKUP}", "Again"]
