"""What lesson 15 says of its outputs, and what a learner's own question gets with no model."""

from goldfish.messages.reply import STAND_IN_MARK
from tests.lessons import LESSONS, assemble

(LESSON,) = (lesson for lesson in LESSONS if lesson.number == "15")


def test_the_text_is_true_of_the_outputs_and_the_stand_in_reads_a_quotation(run_cells):
    cells = [c.source for c in assemble(LESSON, solved=True).cells if c.cell_type == "code"]
    try_it = next(source for source in cells if "my_question =" in source)
    own = [
        try_it.replace("Who is my emergency contact?", question)
        for question in ("how big is my budget", "Is Jupiter cold?")
    ]
    run = run_cells([*cells, "print('My own words')", *own])
    recorded, mine = " ".join(run.text.split()).split("My own words")
    assert run.errors == [] and STAND_IN_MARK not in recorded
    for said in [
        "Recalled in 300: Your emergency contact is Ingrid.",
        "assistant: <tool_call>",
        "Are the walnuts in the list? True I'm sorry",
        "keep all 9 of 12 facts, 77,822 tokens",
        "recall 9 of 12 facts, 25,022 tokens",
        "What is my job? Is the baker in the list? False",
        "What do I work as? Is the baker in the list? True",
    ]:
        assert said in recorded
    assert "640" in mine.partition(STAND_IN_MARK)[2]
    assert "No message has any of these exact words: ['cold', 'jupiter']" in mine
