"""Replies as today's models write them, and the games' own words."""

import itertools
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mementos_loader as mementos
import vsagents
import vsenvs
from servers import Scripted
from support import game_of
from vsagents import Reply
from vsagents.prompts.replies import read_choice, read_facts, read_text
from vsenvs.facts import Fact, Number

pytestmark = pytest.mark.usefixtures("no_page")

LEGAL = ("PASS", "BET")
DRAFT = 'Perhaps {"action": "PASS"}, or\nAction: PASS\n'
THOUGHTS = [
    ("<think>", "</think>"),
    ("<seed:think>", "</seed:think>"),
    ("<mm:think>", "</mm:think>"),
    ("◁think▷", "◁/think▷"),
    ("[THINK]", "[/THINK]"),
    ("<|channel>thought\n", "<channel|>"),
    ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
    ("<|inner_prefix|>", "<|inner_suffix|>"),
    ("<|open|>think<|sep|>", "<|close|>think<|sep|><|open|>response<|sep|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
]
WRAPPERS = [
    "<answer>%s</answer>",
    "<answer>\n%s\n</answer>",
    "<|begin_of_box|>%s<|end_of_box|>",
    "```\n%s\n```",
    "**%s**",
]
FORMS = [
    "BET",
    '{"action": "BET"}',
    "{'action': 'bet'}",
    "Action: BET",
    "Final Answer: Final Answer: BET",
    "<action>BET</action>",
    "$\\boxed{\\text{BET}}$",
    "\uff5b\u201caction\u201d\uff1a\u201cBET\u201d\uff5d",
]
ENDS = [
    "",
    "<|im_end|>",
    "<|eot_id|>",
    "</s>",
    "<end_of_turn>",
    "<|return|>",
    "<\uff5cend\u2581of\u2581sentence\uff5c>",
]
thoughts = st.lists(st.sampled_from(THOUGHTS), max_size=3).map(
    lambda marks: "".join(DRAFT.join(each) for each in marks)
)


def read(reply, choices=LEGAL):
    action = read_choice(reply, choices).action
    return None if action is None else choices[action]


def wrapped(answers):
    @st.composite
    def replies(draw):
        text = draw(answers)
        for wrapper in draw(st.lists(st.sampled_from(WRAPPERS[:3]), max_size=2)):
            text = wrapper % text
        opened_by_template = draw(st.sampled_from(["", *(DRAFT + end for _, end in THOUGHTS)]))
        return opened_by_template + draw(thoughts) + text + draw(st.sampled_from(ENDS))

    return replies()


decorated = st.builds(str.__mod__, st.sampled_from(["%s", "I hold the king.\n%s", *WRAPPERS]), st.sampled_from(FORMS))


@settings(max_examples=400, derandomize=True)
@given(wrapped(decorated))
def test_an_action_is_read_in_any_mix_of_marks(reply):
    assert read(reply) == "BET"


@settings(derandomize=True)
@given(wrapped(st.just('{"lives": 2}')), wrapped(st.just("A man walks.")))
def test_so_are_facts_and_descriptions(facts, description):
    assert read_facts(facts.replace('"action": "PASS"', '"lives": 1'), {"lives": Fact(Number(0, 3), "")})[0] == {
        "lives": 2
    }
    assert read_text(description) == ("A man walks.", None)
    assert mementos.read_predictions({"cmc_1": description}) == {"cmc_1": "A man walks."}


decoys = st.recursive(
    st.text() | st.sampled_from([DRAFT, "PASS", "<answer>PASS</answer>", "\\boxed{PASS}", "}", '", "action": "PASS']),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["action", "then"]), inner),
    max_leaves=5,
)


@settings(max_examples=300, derandomize=True)
@given(decoys, decoys, st.sampled_from([None, 2]), st.booleans())
def test_json_is_read_as_json(before, after, indent, escaped):
    reply = json.dumps({"reason": before, "action": "BET", "expected": after}, indent=indent, ensure_ascii=escaped)
    assert read(reply) == "BET"


@pytest.mark.parametrize("begins", [begins for begins, _ in THOUGHTS])
def test_a_reply_that_ends_inside_a_thought_has_no_answer(begins):
    assert read_choice(begins + '{"action": "PASS"}', LEGAL)[::2] == (None, "cut_off")


@pytest.mark.parametrize(
    "reply",
    [
        '{"action": "BET", "reason": "with a king, action: raise"}',
        '{"reason": "he said "pass" to me", "action": "BET"}',
        '{"action": "BET"}\nThe form was {"action": "NAME"}',
        'Action: BET\n{"action": "NAME"}',
        '{"action": "BET"}\nThe other\'s likely action: PASS',
        '{"action": "PASS"} was my first idea.\nFinal answer: BET',
        '{"reply": {"action": "BET"}}',
        '{"answer": "BET"}',
        '{"action": "BET" // the king\n}',
        '{{"action": "BET"}}',
        'Of {J, Q, K I hold the best. {"action": "BET"}',
        '"action": "BET"',
        '{"action": "\\u0042ET"}',
        "Final Answer: BET\nFinal Answer: BET",
        "Action\uff1aBET\u3002",
        "The odds are \\boxed{\\frac{1}{3}}, so the final answer is $\\boxed{BET}$.",
        '\\boxed{\\{"action": "BET"\\}}',
        "\\(\\mathrm{BET}\\)",
        "<answer><BET></answer>",
        "<answer>BET",
        "BET<|im_end|>\n<|im_start|>user\nAction: PASS",
        'analysisMaybe {"action": "PASS"}assistantfinalBET',
        f"{DRAFT}[BEGIN FINAL RESPONSE]\nBET\n[END FINAL RESPONSE]",
        f"Here is my thought process: {DRAFT} Here is my response: BET",
        Reply("<answer>BET</answer>", finish="length"),
        [{"role": "user", "content": DRAFT}, {"role": "assistant", "content": [{"type": "text", "text": "BET"}]}],
        [
            {"type": "thinking", "thinking": DRAFT},
            {"type": "text", "text": "Action: "},
            {"type": "text", "text": "BET"},
        ],
        {"role": "assistant", "content": "BET"},
    ],
)
def test_read_as_bet(reply):
    assert read(reply) == "BET"


@pytest.mark.parametrize(
    "reply",
    [
        '{"action": "BET"} or {"action": "PASS"}',
        '{"action": "BET", "action": "PASS"}',
        '{"action": ["BET", "PASS"]}',
        '{"action": "BET" or "PASS"}',
        '{"move": "BET", "expected_reply": {"action": "PASS"}}',
        '{"action": "BET"}\nThe other will then\nPASS',
        "<answer>BET</answer> but also <answer>PASS</answer>",
        "\\boxed{BET} \\boxed{PASS}",
        "Final Answer: BET\nFinal Answer: PASS",
        '{"action": "NAME"}',
        '{"reason": "action: BET"}',
        Reply("<answer>BET", finish="length"),
        [{"role": "user", "content": "BET"}],
    ],
)
def test_two_answers_or_none_are_invalid(reply):
    assert read(reply) is None


@pytest.mark.parametrize(
    "piece",
    ["<answer>", "<answer> ", "\\boxed{", "\\text{", '{"a":', "{\u201c", '{"a":"', "'a':", "<|", "[THINK]", "\r"],
)
def test_a_huge_repetition_of_a_mark_is_invalid(piece):
    assert read(piece * (200_000 // len(piece))) is None


def test_names_that_differ_only_in_their_underscores():
    names = ("PLACE_1_11", "PLACE_11_1", "NO_W", "NOW")
    for name in names:
        assert read(name, names) == read(f"Action: {name.lower().replace('_', ' ')}", names) == name
    assert read("PLACE111", names) is read("PLACE_1_11", names[1:]) is read("N-O-W", names) is None
    assert read_choice("NO_W", ["NOW"], spellings={"NO_W": "NO_W"}).action is None


def parsed_after(game, moves, replies):
    env = vsenvs.make(game)
    env.reset(seed=0)
    for move in moves:
        env.step(move)
    prompter = vsagents.Prompter(env, env.agent_selection)
    actions = [prompter.parse(reply).action for reply in replies]
    return [None if action is None else prompter.seat.action_names[action] for action in actions]


def test_a_game_has_its_own_words_for_an_action():
    assert parsed_after("kuhn_poker", ["BET"], ["CALL", "Action: fold", "CHECK"]) == ["BET", "PASS", None]
    assert parsed_after("kuhn_poker", [], ["CALL", "FOLD", "CHECK"]) == [None, None, "PASS"]
    moves = ["a7a6", "b2b3", "a6a5", "b3b4"]
    assert parsed_after("breakthrough", moves, ["a5xb4", "a5-b4", "a5xa4"]) == ["a5b4", "a5b4", None]


def test_a_prediction_may_be_in_those_words_and_in_a_list_of_messages():
    asked = itertools.islice(vsagents.questions("kuhn_poker", "reasoning", observe="text"), 40)
    question = next(each for each in asked if each.views[-1].moves[-1:] == (1,) and each.right == ("PASS",))
    assert [question.score([{"role": "assistant", "content": word}]) for word in ("FOLD", "CALL")] == [1, 0]


@pytest.mark.parametrize(
    ("game", "reply", "facts"),
    [
        ("kuhn_poker", '{"player_0_card": "jack", "player_1_card": "hidden"}', ["J", "unknown"]),
        ("kuhn_poker", '{"player_0_stake": "2 chips", "player_1_stake": "1 or 2"}', [2]),
        ("hanabi", '{"player_0_card_0": "R5", "player_0_card_1": "hidden"}', ["red 5", "unknown"]),
        ("hanabi", '{"player_0_card_0_colors": ["R", "W"], "hint_tokens": "5 of 8"}', [("red", "white"), 5]),
        ("hanabi", '{"player_0_card_0_ranks": "1 2 5", "player_0_card_1_colours": "not red"}', [(1, 2, 5)]),
        ("kaz", '{"archer_facing": "340°", "knight_facing": 20°}', [340, 20]),
        ("mpe", '{"blocker": [\u22120.5, 0.25], "charger": "(x=+0.5, y=\u22121)"}', [(-0.5, 0.25), (0.5, -1)]),
        ("overcooked", '{"pot_1_status": "wait 3", "player_0_holds": null}', ["cooking", "nothing"]),
        ("pong", '{"left_points": 1, "before": {"left_points": 0}, "note": "x, left_points: 2"}', [1]),
        ("pong", '{"left_points": 1} as in {"left_points": ..., and so on for every key}', [1]),
        ("pong", '{"left_points": 1, "left_points": 2, "right_points": 0}', [0]),
        ("pong", '"ball": [\n1,\n2\n],\n"left_points": 1, "right_points": 2', [(1, 2), 1, 2]),
    ],
)
def test_a_fact_in_the_words_of_its_picture(game, reply, facts):
    assert list(read_facts(reply, game_of(game).protocol.perception.facts)[0].values()) == facts


def test_a_reply_is_quoted_without_the_channels_that_its_template_refuses(tmp_path):
    model = Scripted([DRAFT.join(THOUGHTS[-1]) + "Hmm.", "BET"])
    vsagents.evaluate(model, "kuhn_poker", tmp_path, episodes=1, observe="text")
    assert model.requests[1].messages[-2] == {"role": "assistant", "content": "Hmm."}


@pytest.mark.parametrize("ends", ["\n", "\r\n", "\r", "\r\r\n"])
def test_a_prompt_file_is_sent_as_written(tmp_path, ends):
    text = "```text\nFirst:\xa0look.\n\n\n  Then\u2028answer.\n```"
    (tmp_path / "prompt.txt").write_bytes(f"{text}\n".replace("\n", ends).encode("utf-8-sig"))
    match = vsagents.Match("kuhn_poker", observe="text", prompt=tmp_path / "prompt.txt")
    assert f"\n{text}" in match.messages(match.to_move[0])[-1]["content"][-1]["text"]
