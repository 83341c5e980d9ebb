"""Every rule by its code: how it is worded, how grave it is, and which lesson teaches it."""

from typing import NamedTuple

from goldfish.rules.finding import FORMATS, PROVIDERS, Finding, Severity

CLOUD = ("OpenAI", "Anthropic", "Gemini")


class Rule(NamedTuple):
    """The wording of a finding, with gaps for the details.

    `errors_in` names the formats in which it is an error; elsewhere it is a warning. `rejected_by`
    is None where the format's own provider rejects it. A `habit` comes from one line of a program
    that runs at every turn, so an unbroken series is reported once.
    """

    lesson: str
    cause: str
    fix: str = "{advice}"
    errors_in: tuple[str, ...] = FORMATS
    rejected_by: tuple[str, ...] | None = None
    habit: bool = False

    def finding(self, code: str, index: int | None, form: str, **details: object) -> Finding:
        severity: Severity = "error" if form in self.errors_in else "warning"
        rejected_by = self.rejected_by
        if rejected_by is None:
            is_refused = severity == "error" and form in PROVIDERS
            rejected_by = (PROVIDERS[form],) if is_refused else ()
        cause, fix = self.cause.format_map(details), self.fix.format_map(details)
        return Finding(index, severity, code, cause, fix, rejected_by, self.lesson)


def _warning(lesson: str, cause: str, fix: str, habit: bool = False) -> Rule:
    return Rule(lesson, cause, fix, errors_in=(), habit=habit)


RULES = {
    # One message, taken alone.
    "not-a-list": Rule("01", "A conversation is a list of messages, but this is {found}."),
    "not-a-message": Rule(
        "02",
        "This item is {found}, not a message, so nothing says who spoke or what they said.",
        habit=True,
    ),
    "role-missing": Rule(
        "01",
        'This message has no "role", so the model cannot tell who said it.',
        habit=True,
    ),
    "unknown-role": Rule(
        "01",
        "The role of this message is {found}, which is not one of {roles}.",
        habit=True,
    ),
    "wrong-role": Rule(
        "05",
        "This message holds {holds}, which cannot go in a message with the role {found}.",
        habit=True,
    ),
    "content-missing": Rule(
        "01",
        "This message has no {key}, so the model would read nothing from it.",
        habit=True,
    ),
    "content-wrong-type": Rule(
        "02",
        "The content of this message is {found}, where {wanted} is needed.",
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
    "bad-part": Rule("07", "One part of this message {problem}.", habit=True),
    "extra-key": Rule(
        "07",
        "This message has the key {found}, which is not part of the format. {effect}",
        errors_in=("anthropic", "gemini", "converse"),
        habit=True,
    ),
    "mixed-formats": Rule(
        "07",
        "This message is written in another provider's format: it has {found}, which the {name} "
        "format does not use.",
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
        "Store the reply's list of tool calls as it came, such as reply.tool_calls.",
        habit=True,
    ),
    "calls-empty": Rule(
        "07",
        'This message has an empty "tool_calls" list.',
        "Leave the key out when the reply has no tool calls.",
        habit=True,
    ),
    "call-incomplete": Rule(
        "05",
        "A tool call in this message has no usable {missing}.",
        "Store each tool call whole, as it came. If the reply was streamed, join the pieces of a "
        "tool call before you store it.",
        habit=True,
    ),
    "call-id-invalid": Rule(
        "07",
        "The id of a tool call in this message {problem}.",
        "Give the tool call and its result the same new id, of {allowed}.",
        habit=True,
    ),
    "call-id-duplicated": Rule(
        "06",
        "Two tool calls in this message share the id {id}, so their results cannot be told apart.",
        "Keep the id that came with each tool call, and store each tool call once.",
        rejected_by=("OpenAI", "Anthropic"),
    ),
    "arguments-wrong-type": Rule(
        "07",
        "The arguments of a tool call in this message are {found}, where {wanted} is needed.",
        habit=True,
    ),
    "arguments-invalid-json": Rule(
        "07",
        "The arguments of a tool call in this message are not valid JSON ({problem}).",
        "If the reply was streamed, join the pieces of each tool call by their index. If the "
        'model wrote this, store "{{}}" and say what was wrong in the result.',
        errors_in=(),
        rejected_by=("some OpenAI-compatible servers",),
    ),
    "results-wrong-type": Rule(
        "05",
        "This message should hold a list of results, but {problem}.",
        'Write {{"role": "tool_results", "results": [{{"id": call.id, "content": text}}]}}, with '
        "one dict in the list for each tool call.",
        habit=True,
    ),
    "result-wrong-type": Rule(
        "06",
        "The {key} of a result in this message is {found}, where {wanted} is needed.",
        habit=True,
    ),
    "result-name-missing": Rule(
        "07",
        "A result in this message does not name the function that it answers.",
        'Copy the "name" of the tool call to its response.',
        habit=True,
    ),
    "text-with-results": Rule("07", "This message has text {where} its tool results.", habit=True),
    "signature-missing": Rule(
        "07",
        "{what} in this message has lost its signature, which the provider needs back.",
        habit=True,
    ),
    "thinking-dropped": Rule(
        "07",
        "The model thinks before it calls a tool, but these tool calls were stored with no {what}.",
        "During a tool loop, store the whole reply, unchanged and in order.",
        habit=True,
    ),
    "thinking-stranded": Rule(
        "07",
        "This reasoning item is not followed by the message or tool call that it led to.",
        "Keep or drop a reasoning item together with the item after it.",
        habit=True,
    ),
    "thinking-kept": _warning(
        "07",
        "This reply was stored with the model's thinking in its text, so the model reads that as "
        "something it said, and it is paid for on every call.",
        "Store only the answer, which is the text after the closing tag.",
        habit=True,
    ),
    "image-as-text": _warning(
        "07",
        "The text of this message holds an image as base64, so the model reads letters and sees no "
        "picture.",
        "Send it in a user message, in the way that the provider takes images.",
        habit=True,
    ),
    # The order of messages.
    "calls-dropped": Rule(
        "05",
        "This assistant message has no tool calls, yet tool results come next. It was stored "
        "without its tool calls, so the results answer a request that the model cannot see.",
        rejected_by=CLOUD,
        habit=True,
    ),
    "result-missing": Rule(
        "06",
        "This assistant message calls {calls}, and no result follows for {them}. The model would "
        "have to guess what the tool said.",
        "Straight after this message, add a result for every tool call: an error result if the "
        "tool failed, does not exist or was interrupted.",
        rejected_by=CLOUD,
    ),
    "orphan-result": Rule(
        "09",
        "This message holds a tool result, but the tool call that it answers is not in the message "
        "before. The tool call was never stored, or was cut away.",
        "Append the assistant message with its tool calls before the results. When you shorten a "
        "list, keep or drop a tool call and its result together.",
        rejected_by=CLOUD,
    ),
    "result-before-call": Rule(
        "05",
        "This tool result comes before messages[{call}], which holds its tool call.",
        "Append the assistant message first, and the results after it.",
        rejected_by=CLOUD,
    ),
    "result-id-missing": Rule(
        "06",
        "A result in this message has no usable {key}, so nothing says which tool call it answers.",
        "Copy the id of each tool call to the {key} of its result.",
        rejected_by=("OpenAI", "Anthropic"),
        habit=True,
    ),
    "result-mismatch": Rule(
        "06",
        "A result in this message has the {key} {found}, but the tool call that waits for one has "
        "the {key} {wanted}. So the tool call has no result, and the result has no tool call.",
        "Copy the {key} from the tool call that you ran to its result.",
        rejected_by=CLOUD,
    ),
    "result-duplicated": Rule(
        "06",
        "This message answers a tool call that already has its result in messages[{first}].",
        "Give each tool call one result, and start a new list of results for each round.",
        rejected_by=CLOUD,
        habit=True,
    ),
    "results-split": Rule(
        "06",
        "This message carries on the results of the message before. The results of one reply "
        "belong together.",
        "Collect the results of all the tool calls, and append one message after the loop.",
        errors_in=("neutral", "gemini", "converse"),
        rejected_by=("Gemini",),
        habit=True,
    ),
    "results-out-of-order": _warning(
        "07",
        "The results in this message are not in the order of the tool calls, which Gemini "
        "asks for.",
        "Put the responses in the same order as the tool calls.",
    ),
    "message-between": Rule(
        "06",
        "This message stands between the tool calls in messages[{call}] and a result of theirs.",
        "Put all the results straight after the tool calls, and this message after the results.",
        rejected_by=CLOUD,
    ),
    "calls-split": Rule(
        "06",
        "This message makes more tool calls while those in messages[{call}] still wait for their "
        "results, so one reply has been stored as several messages.",
        "Store all the tool calls of a reply in one assistant message, and then their results.",
        rejected_by=("OpenAI",),
    ),
    "calls-repeated": Rule(
        "06",
        "This message repeats tool calls from messages[{call}], which leaves one copy without "
        "its result.",
        "Append the assistant message once, before the loop over its tool calls and not inside it.",
        rejected_by=CLOUD,
    ),
    "call-id-reused": Rule(
        "06",
        "A tool call in this message has an id that an earlier tool call has already used.",
        "Store each tool call once, with the id it came with. If you make ids, make each one new.",
        errors_in=("anthropic",),
        rejected_by=("Anthropic",),
        habit=True,
    ),
    "empty-message": Rule(
        "02",
        "This {role} message is empty, so the model has nothing to read in it.",
        "Put some text in it, or leave it out.",
        errors_in=("neutral", "anthropic", "converse"),
        rejected_by=("Anthropic", "Gemini"),
        habit=True,
    ),
    "empty-reply": Rule(
        "03",
        "This reply has neither text nor tool calls, so whatever the model said here is lost.",
        "Store the reply's text and its tool calls. If it was streamed, join the pieces first.",
        errors_in=("anthropic", "converse"),
        rejected_by=("Anthropic",),
        habit=True,
    ),
    "reply-missing": _warning(
        "02",
        "No reply follows {what}: the user speaks again instead. The model will not know what it "
        "said here, and may answer again.",
        "Append the reply after every call. If the call failed, take its question back out.",
        habit=True,
    ),
    "question-missing": _warning(
        "02",
        "This reply follows another reply, so the model cannot see what it was asked.",
        "Append the user's message to the list before each call, and each reply once.",
        habit=True,
    ),
    "chunks-stored": _warning(
        "03",
        "From this message on, one reply is stored as several pieces, which the model reads as "
        "separate replies.",
        'Collect the pieces of the stream, and append one message with "".join(pieces).',
        habit=True,
    ),
    "message-duplicated": _warning(
        "03",
        "This {role} message is a copy of the one before, so the model reads it twice.",
        "Append each message once. A retry, or a cell that is run again, must not add it again.",
        habit=True,
    ),
    "turn-repeated": _warning(
        "03",
        "This message asks the previous question again, so that turn is sent twice on every call.",
        "If a cell or a request ran twice on the same list, remove the repeat or start a new list.",
        habit=True,
    ),
    "history-repeated": _warning(
        "03",
        "From this message on, the list repeats earlier turns word for word, and you pay for them "
        "twice on every call.",
        "Append only the new messages, and not the history that the list already holds.",
        habit=True,
    ),
    "system-repeated": _warning(
        "03",
        "This message repeats the system prompt, and every copy is paid for on every call.",
        "Add the system prompt once, where the list is made, and not on each turn.",
        habit=True,
    ),
    "system-not-first": _warning(
        "03",
        "The system prompt comes after the conversation has begun, where a model may miss it.",
        "Make it the first message of the list.",
    ),
    "stored-as-system": _warning(
        "02",
        "This system message stands where {expected} should be, so the model reads it as an "
        "instruction.",
        "Give it the role {role}.",
        habit=True,
    ),
    "starts-with-reply": _warning(
        "02",
        "The conversation opens with the model speaking. Either the roles are swapped, the list is "
        "in reverse order, or the question before this message was lost.",
        "Label the person's words as the user's, and start the list at the oldest user message.",
    ),
    "starts-with-call": Rule(
        "09",
        "The conversation opens with a tool call, so the question that led to it was lost.",
        "When you shorten a list, cut just before a user message.",
        errors_in=("gemini",),
        rejected_by=("Gemini",),
    ),
    # One cause of many signs. Only `lint` looks for these.
    "newest-first": _warning(
        "02",
        "{sign}, so the list seems to have the newest first. The model reads it from the top.",
        "Put the messages in the order in which they were said: add each with append(), and turn "
        "round a history that was fetched newest first.",
    ),
    "list-shared": _warning(
        "03",
        "Here the questions come together and their replies after them, as when several "
        "conversations are sharing one list.",
        "Keep a list for each user, and append each reply before the next question.",
        habit=True,
    ),
    "list-rebuilt": _warning(
        "02",
        "This list holds nothing that was said in the one printed before it. It was made afresh, "
        "so the model has no memory of the earlier turns.",
        "Make the list once, outside the loop or function, and append each question and each reply "
        "to that same history.",
    ),
    "history-changed": _warning(
        "09",
        "Since the list printed before this one, {change}.",
        "Leave what was sent as it is. To shorten a list, drop the oldest turns and keep the "
        "system prompt.",
    ),
    # Only when sending.
    "nothing-to-answer": Rule(
        "01",
        "The list {problem}, so there is nothing for the model to answer.",
        "Append a user message before you send it.",
        rejected_by=("Anthropic", "Gemini"),
    ),
    "ends-with-reply": Rule(
        "02",
        "The list ends with the model's own reply, so there is nothing new for it to answer.",
        "Append the next user message before you send the list.",
        rejected_by=("Anthropic", "Gemini"),
    ),
    "calls-pending": Rule(
        "05",
        "The list ends with tool calls that have no results yet, so the model cannot go on.",
        "Run the tools and append their results before you send the list again.",
        rejected_by=CLOUD,
    ),
}
