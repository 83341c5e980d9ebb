"""What a call gives back."""

from dataclasses import dataclass, field
from typing import Literal

from goldfish.messages.shape import ToolCall

Finish = Literal["stop", "tool_calls", "length", "refusal", "empty"]

STAND_IN_MARK = "[No recording]"  # how every reply of the stand-in begins


@dataclass(frozen=True, repr=False)
class Usage:
    """Tokens read and written. Input includes cached tokens, and output includes thinking.

    `estimated` is about the input and output. `thinking_estimated` is true where the server did not
    count the thinking apart, so that its share of the output was judged from its text.
    """

    input_tokens: int
    output_tokens: int
    cached_tokens: int | None = None
    estimated: bool = False
    thinking_tokens: int = 0
    thinking_estimated: bool = False

    @property
    def total_tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __repr__(self) -> str:
        return f"<{self}>"  # so that the items of a list can be told apart

    def __str__(self) -> str:
        cached = f" ({self.cached_tokens:,} cached)" if self.cached_tokens else ""
        about = "about " if self.thinking_estimated else ""
        thinking = f" ({about}{self.thinking_tokens:,} thinking)" if self.thinking_tokens else ""
        estimate = " (an estimate)" if self.estimated else ""
        written = f"{self.output_tokens:,} out{thinking}"
        return f"{self.input_tokens:,} tokens in{cached}, {written}{estimate}"


@dataclass(frozen=True)
class Reply:
    """One answer of a model.

    `finish` is "length" for a reply cut at the cap, "refusal" where the model declined, and
    "empty" where it gave neither text nor calls. `reading_seconds` is the part of `seconds` spent
    on the input, where the provider says. `stand_in` is true where plain code wrote the reply,
    for want of a recording. `thinking` is what the model wrote before it answered, as far as the
    provider shows it.
    """

    text: str
    tool_calls: list[ToolCall] = field(default_factory=list)
    usage: Usage = Usage(0, 0, estimated=True)
    finish: Finish = "stop"
    seconds: float = field(default=0.0, repr=False)
    reading_seconds: float | None = field(default=None, repr=False)
    stand_in: bool = field(default=False, repr=False)
    thinking: str = field(default="", repr=False)
