"""A chat box that runs on the learner's own memory policy."""

import threading
from collections.abc import Callable
from typing import Any

import ipywidgets

from goldfish.client.llm import LLM
from goldfish.errors import GoldfishError
from goldfish.messages.reply import Usage
from goldfish.messages.shape import Messages, snapshot
from goldfish.providers.ollama.going_live import advice_collected
from goldfish.support.browser import IN_BROWSER
from goldfish.views.charts import curves_chart, live_image, mark_estimates
from goldfish.views.chat_turn import Turn, take_turn
from goldfish.views.interactive import Interactive, html_box, require_messages, wrapping
from goldfish.views.markup import View, escape, lines, muted, panel, stand_in
from goldfish.views.notebook import waiting
from goldfish.views.picture import show, text_html


class Chat(Interactive):
    """Type in `box` and press `send`, or call `ask`. `messages` changes only when a turn succeeds.

    `send` works in the background so that `stop` can be pressed while the model is busy.
    """

    def __init__(
        self,
        llm: LLM,
        policy: Callable[[Messages], Messages],
        messages: Messages | None,
        budget: int | None,
        tools: Any,
        keep_all: bool = False,
    ) -> None:
        if not callable(policy):
            raise GoldfishError("Pass the policy function itself, with no brackets after its name.")
        if messages:
            require_messages(messages, "chat_widget")
        self._llm, self._policy, self._budget, self._tools = llm, policy, budget, tools
        self.messages: Messages = snapshot(messages or [])
        self._keep_all = keep_all
        self._shown = self.messages
        self._usages: list[Usage] = []
        self._stopped = threading.Event()
        self._worker: threading.Thread | None = None
        self._finishing = threading.RLock()

        self.box = ipywidgets.Text(
            placeholder="Say something, then press Enter", layout={"flex": "1 1 200px"}
        )
        self.send = ipywidgets.Button(
            description="Send", button_style="primary", layout={"width": "80px"}
        )
        self.stop = ipywidgets.Button(description="Stop", disabled=True, layout={"width": "80px"})
        self.status = html_box(muted(repr(llm)))
        self.picture = html_box(flex="3 1 420px", min_width="0")
        self.chart = html_box(flex="0 1 384px", margin="8px 0 0 4px")
        self.box.on_msg(self._on_box_event)
        self.send.on_click(self._start)
        self.stop.on_click(self._stop)
        self._redraw()
        controls = wrapping(self.box, self.send, self.stop)
        super().__init__(controls, self.status, wrapping(self.picture, self.chart))

    @property
    def input_tokens(self) -> list[int]:
        return [usage.input_tokens for usage in self._usages]

    def ask(self, question: str) -> None:
        """Take one turn, and return when it is over."""
        self.wait()
        self._run(question, self._begin())

    def wait(self) -> None:
        """Return when the turn that `send` started is over."""
        if self._worker:
            self._worker.join()

    def _on_box_event(self, _box: object, content: dict[str, Any], _buffers: object) -> None:
        if content.get("event") == "submit":
            self._start()

    def _start(self, _button: object = None) -> None:
        if self.box.value.strip() and not self.send.disabled:
            arguments = (self.box.value.strip(), self._begin())
            if IN_BROWSER:  # which has no threads
                self._run(*arguments)
            else:
                self._worker = threading.Thread(target=self._run, args=arguments, daemon=True)
                self._worker.start()

    def _begin(self) -> threading.Event:
        self._stopped = threading.Event()
        self._set_status(panel(escape(f"Waiting for {self._llm.name}…")), working=True)
        return self._stopped

    def _run(self, question: str, stopped: threading.Event) -> None:
        outcome: Turn | BaseException
        try:
            # The status line says that we wait, and gives any advice.
            with waiting(""), advice_collected() as advice:
                outcome = take_turn(
                    self._llm, self._policy, self.messages, question, self._tools, stopped
                )
        except (Exception, KeyboardInterrupt, SystemExit) as error:
            outcome = error
        with self._finishing:
            if stopped.is_set():
                return
            if isinstance(outcome, Turn):
                self._accept(question, outcome, advice)
            elif isinstance(outcome, KeyboardInterrupt):
                self._stop()
            else:
                self._refuse(f"{type(outcome).__name__}: {outcome}")

    def _stop(self, _button: object = None) -> None:
        with self._finishing:
            if self.send.disabled:
                self._stopped.set()
                self._refuse("Stopped.")

    def _refuse(self, reason: str) -> None:
        html = f"<strong>✗ No reply.</strong> {text_html(reason)}<div>The list is as it was.</div>"
        self._set_status(panel(html, "bad"), working=False)

    def _accept(self, question: str, turn: Turn, advice: list[str]) -> None:
        self.messages = turn.whole if self._keep_all or turn.has_searched else turn.edited
        self._shown = turn.edited
        self._usages.append(turn.reply.usage)
        if self.box.value.strip() == question:
            self.box.value = ""
        self._redraw()
        over = self._budget is not None and self.input_tokens[-1] > self._budget
        warning = f" <strong>✗ over the budget of {self._budget:,}</strong>" if over else ""
        reply = lines(turn.reply.text)
        html = f"<strong>The reply</strong> &nbsp;{muted(str(turn.reply.usage))}{warning}"
        if turn.reply.stand_in:
            html += stand_in(reply) + "".join(map(muted, advice))
            self._set_status(panel(html), working=False)
        else:
            self._set_status(panel(f"{html}<div>{reply}</div>", "good"), working=False)

    def _set_status(self, html: str, *, working: bool) -> None:
        self.status.value = html
        self.send.disabled, self.stop.disabled = working, IN_BROWSER or not working

    def _list(self) -> View:
        title = "The list"
        if self._shown != self.messages:
            title = f"The list that was sent, from the {len(self.messages):,} messages kept"
        return show(self._shown, title=title, max_rows=18)

    def _redraw(self) -> None:
        self.picture.value = self._list().html
        if not self.input_tokens:
            self.chart.value = muted("The token curve starts with your first turn.")
            return
        curve = {"sent": self.input_tokens}
        figure = curves_chart(curve, "input tokens", limit=self._budget, limit_label="budget")
        figure.set_size_inches(4, 3)
        mark_estimates(figure, self._usages)
        alt = f"Input tokens a turn: {', '.join(map(str, self.input_tokens))}."
        self.chart.value = live_image(figure, alt)

    def still(self) -> View:
        text = "Run this cell to chat on this policy, with the list and the token curve beside it."
        picture = self._list()
        return View(panel(escape(text)) + picture.html, f"{text}\n{picture.text}")


def chat_widget(
    llm: LLM,
    policy: Callable[[Messages], Messages],
    *,
    messages: Messages | None = None,
    budget: int | None = None,
    tools: Any = None,
    keep_all: bool = False,
) -> Chat:
    """Chat from a copy of `messages`. `policy` edits the list each turn; `budget` is only drawn.

    The chat goes on from the policy's list. If the policy uses `recall`, or with `keep_all`, its
    list is only sent, and the chat keeps every message for the policy to search again.
    """
    return Chat(llm, policy, messages, budget, tools, keep_all)
