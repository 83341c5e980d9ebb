"""Lists, a model and an HTML reader for the tests of the views."""

from html.parser import HTMLParser

from goldfish import LLM, Reply, Usage

HOSTILE = "<img src=x onerror=y> $5 or $10 \\(x\\)"


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


def small_talk(length):
    return [(user, assistant)[n % 2](f"message {n}.") for n in range(length)]


def weather():
    calls = [
        {"id": "a", "name": "weather", "arguments": {"city": "Oslo"}},
        {"id": "b", "name": "weather", "arguments": {"city": "Lima"}},
    ]
    results = [{"id": "b", "content": "19 C"}, {"id": "a", "content": "3 C"}]
    return [
        {"role": "system", "content": "Be brief."},
        user("Oslo or Lima?"),
        {"role": "assistant", "content": "", "tool_calls": calls},
        {"role": "tool_results", "results": results},
        assistant("Lima."),
        user("Why?"),
    ]


class Answers:
    def __init__(self, answer):
        self.send = lambda request: answer(request.messages)


def model(answer=lambda messages: Reply("Hello.", usage=Usage(10 * len(messages), 2))):
    return LLM(Answers(answer), "stand-in", "scripted")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data)

    @property
    def text(self):
        return "".join(self.texts)


def assert_stays_text(html):
    page = Page(html)
    assert HOSTILE in page.text
    assert "img" not in dict(page.tags)
    assert all(text in ("$", "\\") for text in page.texts if "$" in text or "\\" in text)
