"""The wording of what can be wrong with one message taken alone."""

from goldfish.rules.finding import Rule

CLOUD = ("OpenAI", "Anthropic", "Gemini")

SHAPE_RULES = {
    "not-a-list": Rule(
        "01", "A conversation is a list of messages, but this is {found}.", "{advice}"
    ),
    "not-a-message": Rule(
        "02",
        "This item is {found}, not a message, so nothing says who spoke or what they said.",
        "{advice}",
        habit=True,
    ),
    "role-missing": Rule(
        "01",
        'This message has no "role", so the model cannot tell who said it.',
        "{advice}",
        habit=True,
    ),
    "unknown-role": Rule(
        "01",
        "The role of this message is {found}, which is not one of {roles}.",
        "{advice}",
        habit=True,
    ),
    "wrong-role": Rule(
        "05",
        "This message holds {holds}, which cannot go in a message with the role {found}.",
        "{advice}",
        habit=True,
    ),
    "content-missing": Rule(
        "01",
        "This message has no {key}, so the model would read nothing from it.",
        "{advice}",
        habit=True,
    ),
    "content-wrong-type": Rule(
        "02",
        "The content of this message is {found}, where {wanted} is needed.",
        "{advice}",
        habit=True,
    ),
    "object-as-text": Rule(
        "02",
        "The content of this message is a whole reply object turned into a string, so the model "
        "reads Python code where its own words should be.",
        "Store only the text of the reply, such as reply.text, and not str(reply).",
        errors_in=(),
        habit=True,
    ),
    "bad-part": Rule("07", "One part of this message {problem}.", "{advice}", habit=True),
    "extra-key": Rule(
        "07",
        "This message has the key {found}, which is not part of the format. {effect}",
        "{advice}",
        errors_in=("openai", "anthropic", "gemini"),
        habit=True,
    ),
    "mixed-formats": Rule(
        "07",
        "This message is written in another provider's format: it has {found}, which the {name} "
        "format does not use.",
        "{advice}",
        habit=True,
    ),
    "system-in-list": Rule(
        "07",
        "This format keeps the system prompt beside the list, and not as its first message.",
        "Move the text to the request's {key}.",
        habit=True,
    ),
    "calls-wrong-type": Rule(
        "05",
        "The tool calls of this message are {found}, so no result can be matched to them.",
        "Store the reply's list of calls as it came, such as reply.tool_calls.",
        habit=True,
    ),
    "calls-empty": Rule(
        "07",
        'This message has an empty "tool_calls" list.',
        "Leave the key out when the reply has no calls.",
        habit=True,
    ),
    "call-incomplete": Rule(
        "05",
        "A tool call in this message has no usable {missing}.",
        "Store each call whole, as it came. If the reply was streamed, join the pieces of a call "
        "before you store it.",
        habit=True,
    ),
    "call-id-invalid": Rule(
        "07",
        "The id of a tool call in this message {problem}. It probably came from another provider.",
        "Give the call and its result the same new id, of at most 40 letters, digits, _ and -.",
        habit=True,
    ),
    "call-id-duplicated": Rule(
        "06",
        "Two tool calls in this message share the id {id}, so their results cannot be told apart.",
        "Keep the id that came with each call, and store each call once.",
        rejected_by=("OpenAI", "Anthropic"),
    ),
    "arguments-wrong-type": Rule(
        "07",
        "The arguments of a tool call in this message are {found}, where {wanted} is needed.",
        "{advice}",
        habit=True,
    ),
    "arguments-invalid-json": Rule(
        "07",
        "The arguments of a tool call in this message are not valid JSON ({problem}).",
        "If the reply was streamed, join the pieces of each call by their index. If the model "
        'wrote this, store "{{}}" and say what was wrong in the result.',
        rejected_by=("some OpenAI-compatible servers",),
    ),
    "results-wrong-type": Rule(
        "05",
        "This message should hold a list of results, but {problem}.",
        'Write {{"role": "tool_results", "results": [{{"id": call.id, "content": text}}]}}, with '
        "one dict in the list for each call.",
        habit=True,
    ),
    "result-wrong-type": Rule(
        "06",
        "The {key} of a result in this message is {found}, where {wanted} is needed.",
        "{advice}",
        habit=True,
    ),
    "result-name-missing": Rule(
        "07",
        "A result in this message does not name the function that it answers.",
        'Copy the "name" of the call to its response.',
        habit=True,
    ),
    "text-with-results": Rule(
        "07", "This message has text {where} its tool results.", "{advice}", habit=True
    ),
    "signature-missing": Rule(
        "07",
        "{what} in this message has lost its signature, which the provider needs back.",
        "{advice}",
        habit=True,
    ),
    "thinking-dropped": Rule(
        "07",
        "Thinking is switched on, but this reply was stored with its calls and no thinking block.",
        "During a tool loop, store the reply's whole content, unchanged and in order.",
    ),
}
