"""What was played, sorted out: which request of a turn was the chat, and where each line is."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from classroom.rehearsal.exchange import Exchange
from classroom.rehearsal.marks import letters_of
from classroom.rehearsal.script import Turn
from classroom.rehearsal.tool_round import tool_refused
from goldfish.rules.entry import ASSISTANT, Entry


@dataclass
class Transcript:
    typed: list[Turn]
    exchanges: list[Exchange]
    output: str
    printed: dict[Turn, str]  # the part of the output that followed each line

    def __post_init__(self) -> None:
        self._answers = {turn: self._choose_answer(turn) for turn in self.turns}

    @cached_property
    def turns(self) -> list[Turn]:
        """The turns whose line reached the model."""
        return [turn for turn in self.typed if turn.exchanges]

    @cached_property
    def scenes(self) -> dict[Exchange, str]:
        return {exchange: turn.scene for turn in self.turns for exchange in turn.exchanges}

    @cached_property
    def keeps_last_line(self) -> list[bool]:
        """For each turn that follows an answered one, whether it sent that turn's line again."""
        pairs = (pair for pair in pairwise(self.turns) if not pair[0].failed_at)
        return [self.opening_of(turn).holds(before.mark) for before, turn in pairs]

    @cached_property
    def _printed_letters(self) -> str:
        return letters_of(self.output)

    @cached_property
    def _marks(self) -> list[str]:
        replies = [each.mark for each in self.exchanges if each.mark]
        return [turn.mark for turn in self.typed] + replies

    def was_printed(self, exchange: Exchange) -> bool:
        return bool(exchange.mark) and exchange.mark in self._printed_letters

    def answer_to(self, turn: Turn) -> Exchange | None:
        """The request whose reply answered the user, and was no title or summary."""
        return self._answers[turn]

    def opening_of(self, turn: Turn) -> Exchange:
        """The request that carried the conversation up to this turn's line."""
        if turn.failed_at:
            return turn.exchanges[-1]  # the last try shows all that the retries have added
        chosen = turn.asking_for_tools or self.answer_to(turn)
        return chosen or max(turn.exchanges, key=lambda each: self._likeness_to_chat(turn, each))

    def is_aside(self, exchange: Exchange) -> bool:
        """Whether this is an extra call, as for a title or a summary."""
        chat = [
            each for turn in self.turns for each in (self.opening_of(turn), self._answers[turn])
        ]
        return exchange.reply is not None and exchange not in chat

    def is_summarised(self, turn: Turn, request: Exchange) -> bool:
        """Whether `request` holds the reply to an extra call that was made since the turn began."""
        since = self.exchanges[turn.exchanges[0].number - 1 : request.number - 1]
        return any(each is not self.answer_to(turn) and request.holds(each.mark) for each in since)

    def tool_raised(self, turn: Turn) -> bool:
        """Whether the turn's tool calls went unanswered because the tool itself raised an error."""
        asking = turn.asking_for_tools
        if not asking or self.answer_to(turn):
            return False
        return tool_refused(asking, self.printed.get(turn, self.output))

    def marks_in(self, exchange: Exchange, entry: Entry) -> list[str]:
        letters = exchange.letters_in(entry)
        return [mark for mark in self._marks if mark in letters]

    def messages_of(self, mark: str, exchange: Exchange) -> list[Entry]:
        """The messages that are that line or reply, and not a transcript that quotes it."""
        holders = exchange.holders_of(mark)
        return [entry for entry in holders if self.marks_in(exchange, entry) == [mark]]

    def _choose_answer(self, turn: Turn) -> Exchange | None:
        asking = turn.asking_for_tools
        answered = [each for each in turn.answered if not asking or each.number > asking.number]
        if turn.failed_at or len(answered) < 2:
            return answered[-1] if answered else None
        return max(answered, key=lambda each: self._likeness_to_chat(turn, each))

    def _likeness_to_chat(self, turn: Turn, exchange: Exchange) -> tuple[int, ...]:
        """The signs that a request was the chat itself, the surest first."""
        following = self.exchanges[exchange.number : exchange.number + 6]
        roles = {entry.role for later in following for entry in later.holders_of(exchange.mark)}
        question = exchange.last_question
        asks_the_line = question is not None and question in self.messages_of(turn.mark, exchange)
        messages_kept = sum(bool(self.marks_in(exchange, entry)) for entry in exchange.entries)
        return (
            self.was_printed(exchange),
            asks_the_line,
            ASSISTANT in roles,
            bool(roles),
            messages_kept,
            exchange.number,
        )
