import json
import re

import ollama
import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldfish import connect, count_tokens, ollama_settings, summarise
from goldfish.errors import ContextOverflow
from goldfish.history import transcript
from goldfish.messages.tokens import text_tokens
from goldfish.providers.ollama import advice, going_live
from goldfish.recalling.passages import QUOTE_MARK


@pytest.fixture(autouse=True)
def no_recordings(monkeypatch, tmp_path):
    monkeypatch.delenv("GOLDFISH_REQUIRE_RECORDINGS")
    monkeypatch.setenv("GOLDFISH_RECORDINGS", str(tmp_path / "none.jsonl"))
    (tmp_path / "none.jsonl").touch()


def said(text, role="user"):
    return {"role": role, "content": text}


def talk(*steps):
    """Text is sent as a turn, and a message is only appended."""
    llm, messages = connect(), []
    for step in steps:
        messages.append(said(step) if isinstance(step, str) else step)
        if isinstance(step, str):
            messages.append(said(llm.send(messages).text, "assistant"))
    return messages


def last_reply(*steps):
    return talk(*steps)[-1]["content"]


CALLS = [{"id": c, "name": "get_weather", "arguments": {"city": c}} for c in ("Oslo", "Cairo")]
LOOKED_UP = [
    said("Look up two cities."),
    {"role": "assistant", "content": "", "tool_calls": CALLS},
    {
        "role": "tool_results",
        "results": [{"id": "Cairo", "content": "sun"}, {"id": "Oslo", "content": "snow"}],
    },
]


def quotations(reply):
    return re.findall("^“(.*)”$", reply, re.M)


THINGS = "hat map saw pen mug rug lamp fork drum kettle sock boot vase clock torch rope"
CHATTER = [f"Is a walk of {miles} miles too far for one afternoon?" for miles in range(12)]
FACTS = [
    ("I am Sam.", "Who am I?"),
    ("I love purple", "What is my favourite colour?"),
    ("I work as a nurse.", "what do i do for a living"),
    ("I have a cat. She is called Pickle.", "What is my pet's name?"),
    ("Dr. Okafor is my dentist.", "Who looks after my teeth?"),
    ("Me llamo Íñigo.", "¿Quién soy?"),
    ("मेरा नाम राहुल है।", "मेरा नाम क्या है?"),
    ("我叫小明。", "我是谁？"),
]


@pytest.mark.parametrize(("fact", "question"), FACTS)
def test_of_a_short_list_it_quotes_all_that_the_user_said(fact, question):
    reply = last_reply("Good morning.", fact, question)
    assert quotations(reply) == ["Good morning.", fact, question]
    assert "came before" not in reply and "more" not in reply
    assert fact in last_reply(f"{fact} {question}")


@pytest.mark.parametrize(("fact", "question"), FACTS)
def test_of_a_long_list_it_quotes_some_and_counts_the_rest(fact, question):
    reply = last_reply(fact, *CHATTER, question)
    assert fact in quotations(reply)
    assert reply.endswith(f"said {14 - len(quotations(reply))} more, not quoted here.")


def test_in_a_long_list_shared_words_decide():
    facts = [f"My {thing} is in Box {n}." for n, thing in enumerate(THINGS.split())]
    assert "My kettle is in Box 9." in last_reply(*facts, "Where are the kettles?")


def test_of_a_lone_question_it_says_that_nothing_came_before():
    assert "No message came before" in last_reply("Who am I?")
    assert "Only the system prompt came" in last_reply(said("Be brief.", "system"), "Who am I?")
    assert "came before" not in last_reply(said("Hello, Sam.", "assistant"), "Who am I?")


@pytest.mark.parametrize(
    ("steps", "quoted"),
    [
        ([said("We open at 9.", "system"), "When do you open"], "prompt says:\n“We open at 9.”"),
        ([said("Name a boat."), said("Foam", "assistant"), "Which?"], "assistant said:\n“Foam”"),
        ([*LOOKED_UP, said("Done.", "assistant"), "Any snow?"], "tool returned:\n“snow”"),
    ],
)
def test_each_quotation_stands_under_its_speaker(steps, quoted):
    assert quoted in last_reply(*steps)


def test_its_own_replies_are_not_what_the_user_said():
    messages = talk("My name is Sam.", "What is my name?")
    assert "Sam" not in last_reply(said("My name is Marco."), *messages[1:], "My name?")


def test_the_advice_is_given_once_and_beside_the_reply(monkeypatch, capsys):
    monkeypatch.setattr(going_live, "_advice_given", set())
    connect("recorded").send([said("Hello there.")])
    assert capsys.readouterr() == ("", "")
    messages = talk("One.", "Two.", "Three.")
    assert capsys.readouterr() == ("", f"{going_live.go_live()}\n")
    assert "live" not in str(messages)


def test_inside_the_lab_nobody_is_told_only_to_start_it(monkeypatch, tmp_path):
    monkeypatch.delenv("GOLDFISH_MODEL")
    monkeypatch.setenv(going_live.NEWS_VARIABLE, str(tmp_path / "news"))
    monkeypatch.setattr(advice, "ollama_programs", lambda: ["ollama"])
    for sentence in (going_live.go_live(), str(advice.unreachable("http://127.0.0.1:1"))):
        assert "Shut Down" in sentence and "lab --live`" in sentence and "lab`" not in sentence


def test_replies_do_not_snowball():
    messages = talk("My name is Sam.", *["What is my name?"] * 30)
    assert len({message["content"] for message in messages[3::2]}) == 1


def test_every_way_of_asking_gets_the_same_marked_reply():
    llm, messages = connect(), [said("My name is Sam. What is my name?")]
    reply, pieces = llm.send(messages), list(llm.stream(messages))
    model, options = ollama_settings(llm)
    chat = ollama.Client(**options).chat
    parts = [part.message.content for part in chat(model, messages, stream=True)]
    assert reply.text == "".join(pieces) == "".join(parts) == chat(model, messages).message.content
    assert min(len(pieces), len(parts)) > 10
    assert reply.text.startswith("[No recording] Plain code, not a model.")
    assert all(call.reply.stand_in and call.reply.usage.estimated for call in llm.log)
    assert reply.usage.input_tokens == count_tokens(messages)


def test_it_calls_no_tool_and_says_so():
    reply = connect().send([said("Weather in Oslo?")], [{"name": "get_weather"}])
    assert (reply.tool_calls, reply.finish) == ([], "stop")
    assert "calls no tool" in reply.text
    assert "“snow”" in connect().send(LOOKED_UP).text


def test_its_prompt_has_the_layout_of_the_recorded_one(monkeypatch):
    story = [
        said("Hi, my name is Priya."),
        said("Nice to meet you.", "assistant"),
        said("What is my name?"),
    ]
    notice, _, prompt = connect().prompt(story).partition("\n")
    monkeypatch.delenv("GOLDFISH_RECORDINGS")
    assert notice.startswith("[No recording]")
    assert prompt == connect().prompt(story)


def test_it_keeps_to_the_window():
    messages = [*talk("My name is Sam.", *["Why is the sky blue?"] * 4), said("What is my name?")]
    with pytest.raises(ContextOverflow, match="By an estimate"):
        connect(num_ctx=200).send(messages)
    dropped = connect(num_ctx=200, overflow="drop").send(messages)
    assert "The window had no room for" in dropped.text and "Sam" not in dropped.text
    assert dropped.usage.input_tokens <= 200
    window = count_tokens(messages) + 10
    cut = connect(num_ctx=window).send(messages)
    assert cut.finish == "length" and cut.usage.total_tokens <= window


OLD = [
    said("My name is Sam. Why is the sky blue?"),
    said("Light is scattered.", "assistant"),
    said("I keep bees."),
    said("How nice.", "assistant"),
]


@pytest.mark.parametrize(
    "request_",
    [
        [said(f"{transcript(OLD)}\n\nList the facts above.")],
        [said(f"Fais court.\n{transcript(OLD[:3])}\n\nGarde les noms.")],
        [said("Summarise what the user sends.", "system"), said(transcript(OLD))],
        [said(f"Shorten this: {OLD}")],
        [said(f"{json.dumps(OLD)} Keep every name.")],
    ],
)
def test_of_a_transcript_it_quotes_the_user(request_):
    assert quotations(connect().send(request_).text) == [
        "My name is Sam.",
        "Why is the sky blue?",
        "I keep bees.",
    ]


@pytest.mark.parametrize("cap", [1, 10, 40, 60, None])
def test_a_summary_is_bounded_and_obeys_a_cap(cap):
    facts = [said(f"My friend number {number} lives abroad.") for number in range(300)]
    reply = connect().send([said(f"{transcript(facts)}\n\nSummarise.")], max_tokens=cap)
    assert reply.usage.output_tokens <= (cap or 340)
    assert text_tokens(reply.text) <= max(cap or 340, text_tokens("[No recording]"))
    assert reply.text.endswith("not quoted here.") == (reply.finish == "stop")


def test_thirty_turns_stay_near_a_budget_and_keep_the_name():
    llm, messages, sizes = connect(), [said("Answer in one or two sentences.", "system")], []
    chatter = [f"It rained for {n} hours that day. Is that a lot?" for n in range(28)]
    for text in ["My name is Oona.", *chatter, "What is my name?"]:
        messages.append(said(text))
        if count_tokens(messages) > 300:
            messages = summarise(llm, messages)
        reply = llm.send(messages)
        messages.append(said(reply.text, "assistant"))
        sizes.append(reply.usage.input_tokens)
    assert "“My name is Oona.”" in reply.text
    assert max(sizes) <= 300
    assert min(sizes[3:]) < max(sizes[:5]) - 30


TEXTS = st.text() | st.lists(
    st.sampled_from(["user: ", "\n", "\n\n", "[No recording]", "“", "”", "summary", "?", ", ", "a"])
).map("".join)


@given(st.lists(st.builds(said, TEXTS, st.sampled_from(["user", "assistant", "system", "tool"]))))
def test_any_list_gets_a_marked_reply(messages):
    reply = connect().send(messages, validate=False)
    assert reply.stand_in and reply.text.startswith("[No recording]")


WORDS = st.sampled_from(["Sam", "I", "kayak.", "why?", "12", "“so”", "é", "\n", "x" * 170])


@given(st.lists(st.lists(WORDS, min_size=1, max_size=12).map(" ".join), min_size=1, max_size=8))
def test_every_quotation_is_in_the_list(texts):
    texts = [f"Well {text}" for text in texts]
    quoted = quotations(last_reply(*texts))
    assert quoted and all(any(each in " ".join(text.split()) for text in texts) for each in quoted)


def test_the_filler_after_a_quotation_is_no_answer():
    quoted = f"{QUOTE_MARK}\nWhen does the first ferry leave?\nThe first ferry leaves at 07:35."
    messages = [said(quoted), said("Understood.", "assistant"), said("When is the ferry?")]
    text = connect("recorded").send(messages).text
    assert "07:35" in text and "Understood" not in text
