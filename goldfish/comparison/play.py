"""Playing a script under a policy, then asking the model for each planted fact."""

from collections.abc import Callable
from dataclasses import dataclass, field

from goldfish.client.llm import LLM
from goldfish.comparison.policies import Policy
from goldfish.comparison.script import Fact, Script
from goldfish.errors import GoldfishError
from goldfish.history import transcript
from goldfish.messages.reply import Reply
from goldfish.messages.shape import Messages, snapshot
from goldfish.recalling import run_policy

REPLY_TOKENS = 40
# Asked bluntly, the small model copies the list's tool calls, which would flatter shorter lists.
ASKING = "Look back through our conversation and answer in plain words, without calling a tool. "


@dataclass
class Outcome:
    """The tokens are for the conversation without the questions.

    `estimated` is false if the server counted them all. `stand_in` is true if plain code wrote any
    reply: there are then no `answers`, and only `in_list` tells how the facts fared.
    """

    input_tokens: list[int] = field(default_factory=list)  # one number a turn
    total_tokens: int = 0  # read and written, the summariser's included
    summariser_tokens: int = 0
    answers: dict[Fact, str] = field(default_factory=dict)
    messages: Messages = field(default_factory=list)
    in_list: dict[Fact, bool] = field(default_factory=dict)  # in the list that asked for it
    estimated: bool = False
    stand_in: bool = False

    @property
    def recalled(self) -> list[Fact]:
        return [fact for fact, answer in self.answers.items() if fact.is_in(answer)]

    def __repr__(self) -> str:
        tokens = f"{self.total_tokens:,} tokens{' (an estimate)' if self.estimated else ''}"
        if self.stand_in:
            held = f"{sum(self.in_list.values())} of {len(self.in_list)} facts still in the list"
            return f"{held} (no model was asked), {tokens}"
        return f"{len(self.recalled)} of {len(self.answers)} facts, {tokens}"


def play(
    llm: LLM, script: Script, policy: Policy, budget: int, on_step: Callable[[], object]
) -> Outcome:
    """Play the script. `on_step` is called after each turn and each question.

    The conversation goes on from the list that was sent, or from all of it if the policy recalls.
    """
    outcome = Outcome()
    summariser = LLM(llm.adapter, llm.name, llm.kind)  # the same model, with a log of its own

    def step(messages: Messages) -> tuple[Messages, Messages, Reply]:
        """Send what the policy makes of the list. Return that, what is kept, and the reply."""
        edited, has_searched = run_policy(
            lambda given: policy(summariser, given, budget), list(messages)
        )
        if not isinstance(edited, list):
            raise GoldfishError(
                f"The policy did not return a list: it gave {edited!r:.60}. "
                "Finish it, run its cell, and measure it again."
            )
        reply = _capped_reply(llm, edited)
        outcome.stand_in |= reply.stand_in
        on_step()
        return edited, messages if has_searched else edited, reply

    messages = [{"role": "system", "content": script.system}]
    usages = []
    for number, turn in enumerate(script.turns, 1):
        asked = messages + turn.messages(f"call_{number}")
        _, kept, reply = step(asked)
        messages = [*kept, {"role": "assistant", "content": reply.text}]
        usages.append(reply.usage)
    summaries = [call.reply.usage for call in summariser.log if call.reply]
    outcome.messages = messages
    outcome.input_tokens = [usage.input_tokens for usage in usages]
    outcome.summariser_tokens = sum(usage.total_tokens for usage in summaries)
    outcome.total_tokens = sum(usage.total_tokens for usage in usages + summaries)
    outcome.estimated = any(usage.estimated for usage in usages + summaries)

    for fact in script.facts:  # each is asked as if it were the next turn, so none helps another
        question = {"role": "user", "content": ASKING + fact.question}
        sent, _, reply = step([*snapshot(messages), question])
        outcome.answers[fact] = reply.text
        outcome.in_list[fact] = fact.is_in(transcript(sent))
    if outcome.stand_in:
        outcome.answers = {}
    return outcome


def _capped_reply(llm: LLM, messages: Messages) -> Reply:
    reply = llm.send(messages, max_tokens=REPLY_TOKENS)
    if reply.finish == "length" and not (reply.text.strip() or reply.tool_calls):
        raise GoldfishError(  # or else its silence would be scored as forgetting
            f"{llm.name} used all {REPLY_TOKENS} tokens of a reply and gave no text, as a model "
            "does when it cannot be told not to think. Measure with another model."
        )
    return reply
