"""Random edits to a list, for tests that no input may break."""

from copy import deepcopy

from hypothesis import strategies as st

WORDS = (
    "role content text type id name parts results tool_calls function arguments tool_call_id "
    "user assistant system tool model tool_results tool_use tool_result thinking functionCall "
    "function_response is_error"
)
words = st.sampled_from(WORDS.split())
junk = st.recursive(
    words | st.sampled_from([None, "", " ", 0, 1.5, True, b"x", frozenset(), print]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(words, inner, max_size=3),
    max_leaves=4,
)


def slots(value):
    """Every container in `value`, with each of its keys."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


@st.composite
def damaged(draw, messages):
    messages = deepcopy(messages)
    for _ in range(draw(st.integers(1, 3))):
        if not (places := list(slots(messages))):
            break
        container, key = draw(st.sampled_from(places))
        donor, donor_key = draw(st.sampled_from(places))
        value = draw(junk | st.just(deepcopy(donor[donor_key])))
        edit = draw(st.sampled_from(["replace", "delete", "add"]))
        if edit == "replace":
            container[key] = value
        elif edit == "delete":
            del container[key]
        elif isinstance(container, list):
            container.insert(key, value)
        else:
            container[draw(words)] = value
    return messages
