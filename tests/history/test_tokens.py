import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldfish import count_tokens
from goldfish.messages.tokens import message_tokens, text_tokens
from tests.strategies import conversations

anything = st.recursive(
    st.none() | st.booleans() | st.floats() | st.binary() | st.text(st.characters()),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["role", "content", "tool_calls", "results", "name", (1, 2)]), inner
        )
    ),
    max_leaves=8,
)


@given(anything)
def test_any_message_has_a_count(message):
    assert count_tokens([message]) > message_tokens(message) > 0


def test_a_message_that_holds_itself_has_a_count():
    message = {"role": "user"}
    message["content"] = [message]
    assert message_tokens(message) > 0


@given(conversations())
def test_each_message_adds_its_own_count(messages):
    for end in range(1, len(messages)):
        added = count_tokens(messages[: end + 1]) - count_tokens(messages[:end])
        assert added == message_tokens(messages[end])


def test_an_empty_list_costs_nothing():
    assert count_tokens([]) == 0


def test_bare_text_counts_as_one_message():
    assert count_tokens("Hello there.") == count_tokens([{"content": "Hello there."}])


@pytest.mark.parametrize("costly", ["20261225", '{"a":[]}', "金魚は忘れない。"])
def test_digits_punctuation_and_other_scripts_cost_more_than_english(costly):
    assert text_tokens(costly) > 2 * text_tokens("goldfish")


def test_arguments_and_results_count_but_ids_do_not():
    def cost(call_id="a", city="Oban", content="rain"):
        call = {"id": call_id, "name": "weather", "arguments": {"city": city}}
        result = {"id": call_id, "content": content}
        return count_tokens([{"tool_calls": [call]}, {"results": [result]}])

    assert cost(call_id="a" * 40) == cost()
    assert cost(city="Oban " * 9) > cost()
    assert cost(content="rain " * 9) > cost()


THOUGHT = "Let me look that up. " * 50


@pytest.mark.parametrize(
    "opaque",
    [
        {"provider": "ollama", "thinking": THOUGHT},
        {"provider": "anthropic", "layout": [{"thinking": THOUGHT, "signature": "x" * 900}]},
        {"provider": "openai", "reply_keys": {"reasoning_content": THOUGHT}},
    ],
    ids=lambda opaque: opaque["provider"],
)
def test_thinking_that_goes_back_inside_a_tool_call_is_counted_once(opaque):
    call = {"id": "a", "name": "find", "arguments": {}}
    bare = {"role": "assistant", "content": "", "tool_calls": [call]}
    carrying = bare | {"tool_calls": [call | {"opaque": opaque}]}
    with_thinking = count_tokens([bare | {"thinking": THOUGHT}])
    assert count_tokens([carrying]) == with_thinking > count_tokens([bare]) + 200
    assert count_tokens([carrying | {"thinking": THOUGHT}]) == with_thinking
