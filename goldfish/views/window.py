"""A slider for the context window, showing which messages the model still sees."""

from bisect import bisect_left

from goldfish.messages.reply import Usage
from goldfish.messages.shape import Messages, snapshot
from goldfish.messages.tokens import count_tokens
from goldfish.views.conversation import show
from goldfish.views.interactive import Interactive, html_box, require_messages, slider, with_number
from goldfish.views.markup import View, escape, muted, panel, plural


def dropped_by_ollama(messages: Messages, window: int) -> list[int]:
    """The indexes that go: the oldest first until the rest fits, but no system or last message."""
    droppable = [i for i, message in enumerate(messages[:-1]) if message["role"] != "system"]

    def fits(count: int) -> bool:
        return count_tokens(_without(messages, droppable[:count])) <= window

    return droppable[: bisect_left(range(len(droppable)), True, key=fits)]


def _without(messages: Messages, indexes: list[int]) -> Messages:
    gone = set(indexes)
    return [message for index, message in enumerate(messages) if index not in gone]


class WindowSlider(Interactive):
    """The slider `size` drives `picture`; `dropped` holds the indexes that are lost."""

    def __init__(self, messages: Messages, size: int | None, usage: Usage | None = None) -> None:
        require_messages(messages, "window_slider")
        self._messages = snapshot(messages)
        total = count_tokens(messages)
        size = total * 2 // 3 if size is None else size
        self.size = slider("window, in tokens", size, 1, max(size, total + total // 10))
        self._measured = {size: usage}
        self.picture = html_box()
        self.size.observe(self._redraw, "value")
        self._redraw()
        super().__init__(with_number(self.size), self.picture)

    @property
    def dropped(self) -> list[int]:
        return dropped_by_ollama(self._messages, self.size.value)

    def _view(self) -> View:
        window, dropped = self.size.value, self.dropped
        seen = _without(self._messages, dropped)
        tokens = count_tokens(seen)
        words = (
            f"In a window of {plural(window, 'token')}, the model sees {len(seen):,} of "
            f"{plural(len(self._messages), 'message')}: an estimated {tokens:,} tokens. "
        )
        if usage := self._measured.get(window):
            words += (
                f"{'By its own estimate, the' if usage.estimated else 'The real'} call read "
                f"{usage.input_tokens:,} and wrote {usage.output_tokens:,}. "
            )
        if tokens > window:
            words += "Even that is too long, so Ollama cuts into the text of what is left."
        else:
            words += (
                "Ollama keeps no room for the reply: if the window fills while the model writes, "
                "it shifts old tokens out."
            )
        picture = show(self._messages, dropped=dropped)
        card = panel(escape(words), "bad" if dropped or tokens > window else "good")
        return View(card + picture.html, f"{words}\n{picture.text}")

    def _redraw(self, _change: object = None) -> None:
        self.picture.value = self._view().html

    def still(self) -> View:
        view = self._view()
        return View(view.html + muted("Run this cell to get a slider for the window."), view.text)


def window_slider(
    messages: Messages, size: int | None = None, usage: Usage | None = None
) -> WindowSlider:
    """A slider for the window, starting at `size` tokens, or else at two thirds of the list.

    `usage` is that of sending `messages` to a window of `size`, to show beside the estimate.
    """
    return WindowSlider(messages, size, usage)
