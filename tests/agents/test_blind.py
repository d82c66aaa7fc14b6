"""No rule that reads only a question's wording and choices may beat the `blind` that its task states.

The search here shares nothing with the tasks' own, and knows only `messages`, `choices`, `answer` and `score`.
"""

import itertools
import json
import re
from collections import Counter, defaultdict

import numpy as np
import pytest

import vsagents
from servers import words_of
from vsagents.episodes.setting import Setting
from vsagents.tasks import question_tasks
from vsenvs.registry import registered

ASKED = [
    (task.name, game)
    for task in question_tasks().values()
    for game in registered()
    if task.offered(Setting.of(game).game) and not task.valued  # test_moves.py has those, which are scored otherwise
]
COUNT = 48
TRIES = 24


def first(count, game, task, seed=0):
    return list(itertools.islice(vsagents.questions(game, task, seed, observe="none"), count))


def wording(question):
    """All that is shown but the game, of which the latest moves are a part."""
    return " ".join(re.sub(r"The latest moves, oldest first:\n(.+\n)+", "", words_of(question.messages)).split())


def choice_rules(lessons):
    """Each gives the choice whose record is best among the lessons that share some trait with the question."""
    right = [(wording(each), each.choices, {name for name in each.choices if each.score(name)}) for each in lessons]
    words = Counter(word for text, *_ in right for word in set(text.split()))
    telling = [word for word, count in words.most_common() if 0.2 < count / len(right) < 0.8][:TRIES]
    traits = [lambda text: 0, str, *(lambda text, word=word: word in text.split() for word in sorted(telling))]

    def by_record(trait, feature):
        offered, won = Counter(), Counter()
        for text, choices, truth in right:
            kind = trait(text)
            offered.update((kind, feature(name, choices)) for name in choices)
            won.update((kind, feature(name, choices)) for name in truth)

        def rule(question):
            kind = trait(wording(question))
            keys = {name: (kind, feature(name, question.choices)) for name in question.choices}
            return max(keys, key=lambda name: won[keys[name]] / (offered[keys[name]] + 1))

        return rule

    features = [
        lambda name, choices: choices.index(name),
        lambda name, choices: choices.index(name) - len(choices),
        lambda name, choices: name[-1],
    ]
    by_name = [by_record(trait, lambda name, choices: name) for trait in traits]
    return by_name + [by_record(traits[0], feature) for feature in features]


def best_report(lessons, rng):
    """From the commonest value of each key, or the best whole answer, swap in other values and keep what helps."""
    answers = [json.loads(each.answer) for each in lessons]
    usual = {
        key: json.loads(Counter(json.dumps(each[key]) for each in answers).most_common(1)[0][0]) for key in answers[0]
    }

    def total(answer):
        reply = json.dumps(answer)
        return sum(each.score(reply) for each in lessons)

    best = max([usual, *answers[: TRIES // 4]], key=total)
    most = total(best)
    for key in itertools.islice(itertools.cycle(rng.permutation(list(best))), TRIES):
        tried = best | {key: answers[rng.integers(len(answers))][key]}
        if (credit := total(tried)) > most:
            best, most = tried, credit
    return json.dumps(best)


def report_rules(lessons):
    groups, rng = defaultdict(list), np.random.default_rng(0)
    for each in lessons:
        groups[wording(each)].append(each)
    replies = {text: best_report(group, rng) for text, group in groups.items()}
    return [lambda question: replies.get(wording(question), "")]


def best_blind_rule(lessons, exam):
    """The score in the exam, and its standard error, of the best rule that the lessons teach."""
    rules = choice_rules(lessons) if hasattr(lessons[0], "choices") else report_rules(lessons)
    credits = max(([100 * each.score(rule(each)) for each in exam] for rule in rules), key=sum)
    return np.mean(credits), np.std(credits) / np.sqrt(len(credits))


def stated_blind(name, game, exam):
    task = question_tasks()[name]
    results = [
        each.result_type(**each.mark(each.answer), **each.levels(), episode=each.episode, moves=1, faults={})
        for each in exam
    ]
    return task.summarise(results, task.info_type.model_construct(**task.about(Setting.of(game)))).blind


def is_beaten(blind, lessons, exam):
    """By more than luck, which moves both figures and favours the best of many rules."""
    found, error = best_blind_rule(lessons, exam)
    return found > blind + 3 * error + 1e-3


@pytest.mark.quick_for("kuhn_poker", "tic_tac_toe", "coin_dilemma", "mpe")
@pytest.mark.parametrize(("task", "game"), ASKED)
def test_no_rule_on_the_wording_beats_blind(task, game):
    lessons, exam = first(COUNT, game, task, seed=1), first(COUNT, game, task)
    assert not is_beaten(stated_blind(task, game, exam), lessons, exam)


@pytest.mark.slow_for("breakthrough")
@pytest.mark.parametrize(
    ("task", "game", "kept", "blind"),
    [
        ("false_belief", "tiny_hanabi", lambda question: not question.control, 50),
        ("false_belief", "kuhn_poker", lambda question: not question.control, 50),
        ("reasoning", "tic_tac_toe", bool, 13),
        ("reasoning", "breakthrough", bool, 3),
    ],
)
def test_the_search_beats_the_floors_of_the_first_release(task, game, kept, blind):
    """It scored no controls, and took the best constant answer for the best rule."""
    assert is_beaten(blind, *(list(filter(kept, first(COUNT, game, task, seed))) for seed in (1, 0)))


@pytest.mark.parametrize("game", ["hanabi", "kuhn_poker"])
def test_the_two_questions_of_a_pair_differ_in_their_scenes_alone(game):
    blind, seeing = first(12, game, "false_belief"), vsagents.questions(game, "false_belief", observe="text")
    for one, two in zip(blind[::2], blind[1::2], strict=True):
        assert one.messages == two.messages and one.right != two.right and one.control != two.control
        assert next(seeing).messages != next(seeing).messages


def test_the_floor_of_a_report_allows_for_the_seat_that_is_named():
    exam = first(COUNT, "kuhn_poker", "perception")
    hidden = [{f"player_{1 - seat}_card": "unknown", f"player_{seat}_card": "K"} for seat in range(2)]
    replies = [json.dumps(cards | {"player_0_stake": 1, "player_1_stake": 1}) for cards in hidden]
    found = 100 * np.mean([each.score(replies[each.seat]) for each in exam])
    assert stated_blind("perception", "kuhn_poker", exam) == pytest.approx(found, abs=5)
