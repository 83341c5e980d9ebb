"""Memory policies. A policy is called before each send, and what it returns is sent and kept."""

import re
from collections.abc import Callable
from itertools import pairwise

from goldfish.client.llm import LLM
from goldfish.history import (
    SUMMARY_MARK,
    clear_results,
    is_summary,
    split_turns,
    summarise,
    summary_pair,
    trim,
)
from goldfish.messages.shape import Messages
from goldfish.messages.tokens import count_tokens
from goldfish.recalling import recall

Policy = Callable[[LLM, Messages, int], Messages]

SUMMARY_TOKENS = 200


def keep_all(llm: LLM, messages: Messages, budget: int) -> Messages:
    return messages


def trim_to_fit(llm: LLM, messages: Messages, budget: int) -> Messages:
    return trim(messages, budget)


def recall_to_fit(llm: LLM, messages: Messages, budget: int) -> Messages:
    """Unlike the others, it is played on the whole conversation at every turn."""
    return recall(messages, budget)


def clear_old_results(llm: LLM, messages: Messages, budget: int) -> Messages:
    return clear_results(messages, keep=1)


def summarise_when_full(llm: LLM, messages: Messages, budget: int) -> Messages:
    if count_tokens(messages) > budget:
        messages = summarise(llm, messages, keep_turns=2, max_tokens=SUMMARY_TOKENS)
    return trim(messages, budget)


def combination(llm: LLM, messages: Messages, budget: int) -> Messages:
    """When full, clear results and turn old turns into notes. Summarise only as a last resort."""
    if count_tokens(messages) <= budget:
        return messages
    unread = messages[-1]["role"] == "tool_results"
    messages = clear_results(messages, keep=1 if unread else 0)
    for keep_turns in (2, 1):
        noted = take_notes(messages, keep_turns)
        if count_tokens(noted) <= budget:
            return noted
    return summarise_when_full(llm, messages, budget)


def take_notes(messages: Messages, keep_turns: int) -> Messages:
    """Like `summarise`, with no model: quote what the user stated, and what was looked up."""
    system, old, recent = split_turns(messages, keep_turns)
    notes = []
    for before, message in pairwise([{"role": ""}, *old]):
        if is_summary(message):
            notes.append(message["content"].removeprefix(SUMMARY_MARK).strip())
        elif message["role"] == "user":
            sentences = re.split(r"(?<=[.!?])\s+", message["content"].strip())
            notes += [sentence for sentence in sentences if not sentence.endswith("?")]
        elif before["role"] == "tool_results" and message["content"]:
            notes.append(message["content"])
    return system + (summary_pair("\n".join(notes)) if notes else []) + recent
