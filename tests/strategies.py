"""Hypothesis strategies for well-formed lists in the course's own shape."""

from itertools import count

from hypothesis import strategies as st

texts = st.text(min_size=1, max_size=30).filter(str.strip)
arguments = st.dictionaries(st.sampled_from(["city", "days"]), texts | st.integers(-9, 9))


@st.composite
def conversations(draw, max_turns=5):
    """A list that is ready to send: it ends on a question or on tool results."""
    ids = (f"call_{number}" for number in count())
    messages = [{"role": "system", "content": draw(texts)}] if draw(st.booleans()) else []
    for turn in range(draw(st.integers(1, max_turns))):
        if turn:
            stored_calls = {"tool_calls": []} if draw(st.booleans()) else {}
            messages.append({"role": "assistant", "content": draw(texts), **stored_calls})
        messages.append({"role": "user", "content": f"{turn}: {draw(texts)}"})
        for _ in range(draw(st.integers(0, 2))):
            names = draw(st.lists(st.sampled_from(["weather", "ferry"]), min_size=1, max_size=3))
            calls = [{"id": next(ids), "name": n, "arguments": draw(arguments)} for n in names]
            results = [
                {"id": call["id"], "content": draw(texts), "is_error": draw(st.booleans())}
                for call in draw(st.permutations(calls))
            ]
            said = draw(st.just("") | texts)
            messages.append({"role": "assistant", "content": said, "tool_calls": calls})
            messages.append({"role": "tool_results", "results": results})
    return messages
