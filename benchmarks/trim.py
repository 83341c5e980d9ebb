"""`trim` of 2,000 messages to half, beside langchain-core's `trim_messages`."""

from langchain_core.messages import convert_to_messages, trim_messages
from langchain_core.messages.utils import count_tokens_approximately

from benchmarks.timing import median_seconds, report_ratio
from goldfish import count_tokens, trim

QUESTION = "What should I check on a bicycle before ride number {}?"
ANSWER = "Check the tyres, the brakes and the chain, and carry a spare tube and a small pump."


def conversation(length):
    messages = [{"role": "system", "content": "Answer in one sentence."}]
    for number in range(length // 2):
        messages.append({"role": "user", "content": QUESTION.format(number)})
        messages.append({"role": "assistant", "content": ANSWER})
    return messages[:length]


def our_trim(length):
    messages = conversation(length)
    half = count_tokens(messages) // 2
    return lambda: trim(messages, half)


def peer_trim(length):
    """The peer gets its own message objects, made beforehand, and its own quick counter."""
    messages = convert_to_messages(conversation(length))
    half = count_tokens_approximately(messages) // 2
    return lambda: trim_messages(
        messages,
        max_tokens=half,
        token_counter=count_tokens_approximately,
        include_system=True,
        start_on="human",
    )


def main():
    ours, peer, tenfold = our_trim(2_000), peer_trim(2_000), our_trim(20_000)
    print(f"kept: {len(ours()):,} messages; trim_messages: {len(peer()):,}")
    our_time, peer_time, tenfold_time = median_seconds(ours, peer, tenfold)
    report_ratio("trim of 2,000 messages", our_time, "trim_messages", peer_time, at_most=0.2)
    print(f"ten times the messages take {tenfold_time / our_time:.1f} times as long")


if __name__ == "__main__":
    main()
