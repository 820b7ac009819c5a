import pytest

from moondog_agents.language.replies import CUT_OFF, read_choice
from tests.support.games import VERSIONS, load, play

LABELS = [
    ("shuttle 3", "Take shuttle 3: 2 Engineers"),
    ("move north", "Move north to the Belt, paying $2"),
    ("end turn", "End the turn"),
    ("shuttle 1", "Take shuttle 1"),
    *((f"sector {number}", f"Build on sector {number}") for number in range(1, 9)),
]


@pytest.mark.parametrize(
    "reply",
    [
        "2",
        " 2.\n",
        "**2**",
        "(2)",
        "[2]",
        "#2",
        "\N{FULLWIDTH DIGIT TWO}",
        "Two",
        "Option 2",
        "Answer: 2",
        "ANSWER:2",
        "Answer 2",
        "**Answer:** 2",
        "**Answer**: `2`.",
        "### Answer\n\n2",
        "Answer:\n2",
        "Final answer - option #2",
        "The answer is 2, since it pays 3.",
        "The final answer is $\\boxed{2}$.",
        "\\[\n\\boxed{\\text{2}}\n\\]",
        "<answer>2</answer>",
        '{"choice": 2, "why": "3 is too slow"}',
        '```json\n{\n  "reasoning": "1 costs too much",\n  "answer": "2"\n}\n```',
        "I choose 2.",
        "I\N{RIGHT SINGLE QUOTATION MARK}ll go with option 2 because 1 is too dear.",
        "I choose to move north.",
        "My choice is 2",
        "2. Move north to the Belt, paying $2",
        "2) move north",
        "2 - it gets me to the ore",
        "2\n\nIt is cheap, and I have only 3 dollars.",
        "move north",
        "Move north to the Belt, paying $2.",
        "Answer: Move north",
        "Answer: 2 (move north)",
        "1. Too dear.\n2. Good.\n3. A waste.\n\nAnswer: 2",
        "1. Too dear.\n3. A waste.\n2",
        "Answer: 1\nWait, that is too dear.\nAnswer: 2",
        "<think>Answer: 1? No. 3?</think>\n2",
        "Answer: 1? No.</think>2",
        "Answer: 2\r\nI choose 1 next turn.",
        "Answer: $2$",
        "If I choose 1, I hit the Raiders. So north is better.\n\n2",
        "Answer: 2\nExplanation: the answer is 1 step from the shop.",
        '{"choice": 2, "reason": "the other option is 1", "alternative_choice": 3}',
        "**Answer:**\n\n1. **Shuttle 3** is bad\n2. **Move north** is best\n\n**Final choice: 2**",
        "<thinking>The answer is 1? No.</thinking>\n2",
        "[THINK]Answer: 1[/THINK]2",
        "Hmm. " * 100_000 + "\nAnswer: 2",
    ],
    ids=lambda reply: repr(reply[-50:]),
)
def test_a_reply_as_models_write_it_is_read(reply):
    assert read_choice(reply, LABELS) == 1


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I cannot help with that.",
        "0",
        "13",
        "-1",
        "Answer: -2",
        "2.5",
        "9" * 5000,
        "Answer: N",
        "Answer: 1 or 2",
        "Answer: 1, 2",
        "Answer: move north or end turn",
        "Answer: 3 (move north)",
        "Answer: 99\n2",
        "2 Engineers would be useful.",
        "One of these must be best.",
        "1. Too dear.\n2. Good.",
        "Option 1 is dear, and option 2 is slow.",
        "<think>Answer: 2, or perhaps",
        "sector 12",
        "I'll take 2 Titanium by sending an Engineer.",
        "The best move is 1 step west.",
        "Answer: $1 in the bank",
        "Answer: 2 (or 3)",
        "Answer: 2\n\nWait, that is a mistake. I choose 3.",
        "Answer: 3. Take Shuttle 3",
        "If I choose 1, the Raiders would",
        "Let me think.\n\n1. I have $2 and no cargo, so the",
        f"Answer: 1{CUT_OFF}",
    ],
    ids=lambda reply: repr(reply[-50:]),
)
def test_a_doubtful_reply_names_no_choice(reply):
    assert read_choice(reply, LABELS) is None


@pytest.mark.parametrize(("reply", "index"), [("Answer: shuttle 3", 0), ("I take shuttle 1", 3), ("Sector 2", 5)])
def test_a_number_in_a_name_is_not_that_of_a_choice(reply, index):
    assert read_choice(reply, LABELS) == index


@pytest.mark.parametrize("name", VERSIONS)
def test_every_real_choice_is_read_by_its_line_and_by_its_name(name):
    state = (game := load(name)).new_state(1)
    for step, _ in enumerate(play(state, care=1.0)):
        if step % 7 == 0 and not state.is_over:
            labels = [(game.action_names[each], state.describe(each)) for each in state.legal_actions()]
            for index, (action, words) in list(enumerate(labels))[:: 1 + len(labels) // 4]:
                assert read_choice(f"{index + 1}. {words}", labels) == index, words
                assert read_choice(f"Answer: {action}", labels) == index, action
