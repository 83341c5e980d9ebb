"""A program is refused as a program. A list that is only written out, or printed, is read."""

import json
import re

import pytest

from goldfish import lint
from goldfish.errors import UnreadableFile

SYSTEM = '{"role": "system", "content": "You run a bakery."}'
ASKED = '{"role": "user", "content": "Is there rye?"}'
ORPHAN = [
    {"role": "user", "content": "Rye?"},
    {"role": "tool", "tool_call_id": "c", "content": "4"},
]
LOOP = f"""import ollama

def chat(text):
    history = [{SYSTEM}]
    history.append({{"role": "user", "content": text}})
    return ollama.chat(model="tiny", messages=history).message.content

while True:
    print(chat(input("> ")))
"""
PROGRAMS = {
    "loop": LOOP,
    "with prose": f"Why does it forget?\n\n```python\n{LOOP}```\nThanks!",
    "quoted": re.sub("(?m)^", "> ", LOOP),
    "numbered": "".join(f"{n:>4}  {line}\n" for n, line in enumerate(LOOP.splitlines(), 1)),
    "no indentation": re.sub("(?m)^ +", "", LOOP),
    "cut short": LOOP[: LOOP.index('content": text')],
    "appends": f"messages = [{SYSTEM}]\nmessages.append({ASKED})\n",
    "appends to nothing": f"m = []\nm.append({SYSTEM})\nm.append({ASKED})\n",
    "appends a variable": f"messages = [\n    {ASKED},\n]\nmessages.append(reply)\n",
    "adds": f"start = [{SYSTEM}]\nreply = ask(start + later)\n",
    "unpacks": f"start = [{SYSTEM}]\nreply = ask([*start, question])\n",
    "picks": f"a = {SYSTEM}\nb = {ASKED}\nreply = ask(messages=[b])\n",
    "default": f"def chat(q, history=[{SYSTEM}]):\n    return go(history, q)\n",
    "asks": f"m = [{SYSTEM}]\nq = input()\nprint(ollama.chat('tiny', m))\n",
    "in a branch": f"if 'm' not in state:\n    state.m = [{SYSTEM}]\n",
    "shell": f"while read q; do\n  curl $URL -d '{{\"messages\": [{ASKED}]}}'\ndone\n",
    "slices": f"messages = [{SYSTEM}, {ASKED}]\nllm.invoke(messages[-1:])\n",
    "edits": f"messages = [{ASKED}]\nmessages[0]['content'] = input()\n",
    "trims": f"messages = [{SYSTEM}, {ASKED}]\nmessages = shorter(messages, 1)\n",
    "sends twice": f"m = [{ASKED}]\none = client.chat(messages=m)\ntwo = client.chat(messages=m)\n",
    "own function": f"m = [{ASKED}]\nfor _ in range(3):\n    print(answer(m))\n",
    "returns": f"def start():\n    return [{SYSTEM}]\n",
    "class": f"class Bot:\n    def reset(self):\n        self.log = [{SYSTEM}]\n"
    "    def say(self, m):\n        self.log.append(m)\n",
    "streamlit": f'if "m" not in st.session_state:\n    st.session_state["m"] = [{SYSTEM}]\n'
    f'st.session_state["m"].append({ASKED})\n',
    "langchain": "log = [SystemMessage('Bake.')]\nlog.append(HumanMessage(question))\n",
    "gemini": 'chat = model.start_chat(history=[{"role": "user", "parts": [{"text": "Hi"}]}])\n'
    "while True:\n    print(chat.send_message(input()).text)\n",
    "javascript": f"const messages = [{SYSTEM}];\nmessages.push(question);\n",
    "no list": "import ollama\nprint(ollama.generate('tiny', input()))\n",
    "variable": 'import ollama\nollama.chat(messages=[{"role": "user", "content": input()}])\n',
    "notebook": json.dumps({"nbformat": 4, "cells": [{"source": [f"m = [{SYSTEM}]\n"]}]}),
}


@pytest.mark.parametrize("name", PROGRAMS)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_program_is_refused_with_the_way_to_its_list(name, ending):
    with pytest.raises(
        UnreadableFile, match=r"It is a program.*goldfish rehearse.*print\(messages\)"
    ):
        lint(PROGRAMS[name].replace("\n", ending))


CODE_IN_A_REPLY = "Bot: Try this.\nimport os\ndef f(x):\n    out = []\n    out.append(x)\n"
LISTS = {
    "assigned": f"messages = {ORPHAN}\n",
    "annotated": f"# from my app\nimport json\nmessages: list[dict] = {ORPHAN}\nprint(messages)\n",
    "sent once": f"import ollama\nm = {ORPHAN}\nreply = ollama.chat(model='tiny', messages=m)\n",
    "program, then output": f"{LOOP}\nIt prints:\n{ORPHAN}\n",
    "labelled output, then program": f"Sending: {ORPHAN}\n\n{LOOP}",
    "session": f">>> m = [{SYSTEM}]\n>>> m.append(result)\n>>> m\n{ORPHAN}\n",
    "code in a reply": f"{CODE_IN_A_REPLY}messages={ORPHAN}\n",
    "code in a log": f"{CODE_IN_A_REPLY}  12:00 (main) level=INFO sent: {ORPHAN}\n",
    "prose": f"messages = {ORPHAN}\nif I take it out:\nit works.\n",
    "an error that names an item": f"messages = {ORPHAN}\nError: bad 'messages[1].role'\n",
}


@pytest.mark.parametrize("name", LISTS)
def test_a_list_as_it_was_sent_is_still_read(name):
    report = lint(LISTS[name])
    assert report.messages == ORPHAN
    assert [finding.index for finding in report.errors] == [1]


def test_a_program_inside_a_message_is_only_text():
    messages = [{"role": "user", "content": LOOP}]
    assert lint(f"Sent:\n{json.dumps(messages, indent=1)}\nDone.").messages == messages
