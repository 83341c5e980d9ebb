"""The judge, on a program that is played in this process. tests/thorough starts real ones."""

import json

import pytest

from classroom.rehearsal.by_hand import Prompter
from classroom.rehearsal.judge import find_faults
from classroom.rehearsal.script import Script
from classroom.rehearsal.server import Stage
from classroom.rehearsal.transcript import Transcript


def user(text):
    return {"role": "user", "content": text}


def send(stage, messages):
    body = json.dumps({"messages": messages, "stream": False}).encode()
    return json.loads(stage.respond("/api/chat", body).text).get("message")


def faults_of(store):
    """`store(history, question, reply)` gives the next history. `reply` is None after a failure."""
    script = Script(None, seed=1)
    stage, history, printed = Stage(script.answer), [], ""
    for scene in [*script.scenes()[:7], "failure", "after-failure"]:
        question = user(script.add_turn(scene).line)
        reply = send(stage, [*history, question])
        printed += reply["content"] if reply else ""
        history = store(history, question, reply)
    played = Transcript(script.turns, stage.exchanges, printed, {})
    return [fault.code for fault in find_faults(played)]


def on_success(store):
    return lambda history, question, reply: store(history, question, reply) if reply else history


@pytest.mark.parametrize(
    ("store", "codes"),
    [
        (on_success(lambda old, q, r: [*old, q, r]), []),
        (on_success(lambda old, q, r: [q, r]), []),
        (on_success(lambda old, q, r: []), ["list-rebuilt"]),
        (on_success(lambda old, q, r: [*old, q]), ["reply-missing"]),
        (on_success(lambda old, q, r: [*old, q, r, r]), ["message-duplicated"]),
        (on_success(lambda old, q, r: [*old, q, user(r["content"])]), ["reply-wrong-role"]),
        (lambda old, q, r: [*old, q, r] if r else [*old, q], ["question-left-behind"]),
    ],
)
def test_each_fault_is_given_once(store, codes):
    assert faults_of(store) == codes


def by_hand(store):
    prompter = Prompter(None, 1, say=lambda _: None)
    stage, history = Stage(prompter.answer), []
    for line in ("I am Ada.", "Go on.", "Go on.", "Who am I?"):
        history = store(history, user(line), send(stage, [*history, user(line)]))
    return {(fault.code, fault.severity) for fault in prompter.faults}


def test_by_hand_a_list_made_afresh_is_a_warning_and_a_lost_reply_is_a_fault():
    assert by_hand(lambda old, q, r: [*old, q, r]) == set()
    assert by_hand(lambda old, q, r: []) == {("list-rebuilt", "warning")}
    assert ("reply-missing", "error") in by_hand(lambda old, q, r: [*old, q])
    assert ("reply-wrong-role", "error") in by_hand(lambda old, q, r: [*old, q, user(r["content"])])
