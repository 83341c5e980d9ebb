from hypothesis import given
from hypothesis import strategies as st

from goldfish.messages.pairing import pair

keys = st.lists(st.sampled_from("abcd"), max_size=6)


@given(keys, keys)
def test_the_nth_result_with_a_key_answers_the_nth_call_with_it(calls, results):
    for number, (key, place) in enumerate(zip(results, pair(calls, results), strict=True)):
        candidates = [n for n, call in enumerate(calls) if call == key]
        assert place == next(iter(candidates[results[:number].count(key) :]), None)
