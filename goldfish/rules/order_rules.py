"""The wording of what can be wrong with the order of messages."""

from goldfish.rules.finding import Rule
from goldfish.rules.shape_rules import CLOUD


def _warning(lesson: str, cause: str, fix: str, habit: bool = False) -> Rule:
    return Rule(lesson, cause, fix, errors_in=(), habit=habit)


ORDER_RULES = {
    "calls-dropped": Rule(
        "05",
        "This assistant message has no tool calls, yet tool results come next. It was stored "
        "without its calls, so the results answer a request that the model cannot see.",
        "{advice}",
        rejected_by=CLOUD,
        habit=True,
    ),
    "result-missing": Rule(
        "06",
        "This assistant message calls {calls}, and no result follows for {them}. The model would "
        "have to guess what the tool said.",
        "Straight after this message, add a result for every call: an error result if the tool "
        "failed, does not exist or was interrupted.",
        rejected_by=CLOUD,
    ),
    "orphan-result": Rule(
        "09",
        "This message holds a tool result, but the call that it answers is not in the message "
        "before. The call was never stored, or was cut away.",
        "Append the assistant message with its calls before the results. When you shorten a list, "
        "keep or drop a call and its result together.",
        rejected_by=CLOUD,
    ),
    "result-before-call": Rule(
        "05",
        "This tool result comes before messages[{call}], which holds the call that it answers.",
        "Append the assistant message first, and the results after it.",
        rejected_by=CLOUD,
    ),
    "result-id-missing": Rule(
        "06",
        "A result in this message has no usable {key}, so nothing says which call it answers.",
        "Copy the id of each call to the {key} of its result.",
        rejected_by=("OpenAI", "Anthropic"),
        habit=True,
    ),
    "result-mismatch": Rule(
        "06",
        "A result in this message has the {key} {found}, but the call that waits for one has the "
        "{key} {wanted}. So the call has no result, and the result has no call.",
        "Copy the {key} from the call that you ran to its result.",
        rejected_by=CLOUD,
    ),
    "result-duplicated": Rule(
        "06",
        "This message answers a call that already has its result in messages[{first}].",
        "Give each call one result, and start a new list of results for each round of calls.",
        rejected_by=CLOUD,
        habit=True,
    ),
    "results-split": Rule(
        "06",
        "This message carries on the results of the message before. The results of one reply "
        "belong together.",
        "Collect the results of all the calls, and append one message after the loop.",
        errors_in=("neutral", "gemini"),
        rejected_by=("Gemini",),
        habit=True,
    ),
    "results-out-of-order": _warning(
        "07",
        "The results in this message are not in the order of the calls, which Gemini asks for.",
        "Put the responses in the same order as the calls.",
    ),
    "message-between": Rule(
        "06",
        "This message stands between the tool calls in messages[{call}] and a result of theirs.",
        "Put all the results straight after the calls, and move this message after the results.",
        rejected_by=CLOUD,
    ),
    "calls-split": Rule(
        "06",
        "This message makes more tool calls while those in messages[{call}] still wait for their "
        "results, so one reply has been stored as several messages.",
        "Store all the calls of a reply in one assistant message, and then their results.",
        rejected_by=CLOUD,
    ),
    "calls-repeated": Rule(
        "06",
        "This message repeats tool calls from messages[{call}], which leaves one copy without "
        "its result.",
        "Append the assistant message once, before the loop over its calls and not inside it.",
        rejected_by=CLOUD,
    ),
    "call-id-reused": Rule(
        "06",
        "A tool call in this message has an id that an earlier call has already used.",
        "Store each call once, with the id that it came with. If you make ids, make each one new.",
        errors_in=("anthropic",),
        rejected_by=("Anthropic",),
        habit=True,
    ),
    "empty-message": Rule(
        "02",
        "This {role} message is empty, so the model has nothing to read in it.",
        "Put some text in it, or leave it out.",
        errors_in=("neutral", "anthropic", "gemini"),
        rejected_by=("Anthropic", "Gemini"),
        habit=True,
    ),
    "empty-reply": Rule(
        "03",
        "This reply has neither text nor tool calls, so whatever the model said here is lost.",
        "Store the reply's text and its calls. If it was streamed, join the pieces first.",
        errors_in=("anthropic", "gemini"),
        rejected_by=("Anthropic", "Gemini"),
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
        "The conversation opens with the model speaking. Either the roles are swapped, or the "
        "question before this message was lost.",
        "Label the person's words as the user's, and start the list at a user message.",
    ),
    "starts-with-call": Rule(
        "09",
        "The conversation opens with a tool call, so the question that led to it was lost.",
        "When you shorten a list, cut just before a user message.",
        errors_in=("gemini",),
        rejected_by=("Gemini",),
    ),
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
