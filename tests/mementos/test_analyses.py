"""Each analysis finds its fault where it is planted, and not in predictions that err as much, at random."""

import random

import pytest

import mementos_loader as mementos
from mementos_loader import Keywords
from mementos_loader.files import File

SEQUENCES, THEMES, WORDS = 120, 8, 6


def analysed(predict, seed=0, answered=SEQUENCES, frames=True):
    """Each sequence has a theme, whose objects and behaviours go together."""
    rng = random.Random(seed)
    items, saved = [], {}
    for number in range(SEQUENCES):
        theme, length = number % THEMES, rng.randrange(2, 20)
        files = (File(("1.png",), "1.png"),) * length * frames
        items.append(mementos.Item(f"rw_{number}", "daily_life", "Text. " * length, frame_files=files))
        reference = Keywords(*(rng.sample(vocabulary(kind, theme), WORDS) for kind in "ob"))
        if number < answered:
            saved[f"rw_{number}"] = reference, predict(rng, reference, theme, length)
    return mementos.evaluate(None, mementos.Dataset(items), saved).domains["daily_life"].analyses


def vocabulary(kind, *themes):
    return [f"{kind}{theme}-{number}" for theme in themes for number in range(WORDS + 4)]


def spoiled(rng, reference, chance, themes=range(THEMES)):
    """Each word is replaced, with the probability `chance(place)`, by one of `themes` that is not true."""
    lists = []
    for kind, words in zip("ob", (reference.objects, reference.behaviors), strict=True):
        false = [word for word in vocabulary(kind, *themes) if word not in words]
        rng.shuffle(false)
        lists.append([false.pop() if false and rng.random() < chance(n) else word for n, word in enumerate(words)])
    return Keywords(*lists)


def at_random(rng, reference, theme, length):
    return spoiled(rng, reference, lambda place: 0.35)


def together(rng, reference, theme, length):
    rate = rng.choice([0.05, 0.65])
    return spoiled(rng, reference, lambda place: rate)


def by_habit(rng, reference, theme, length):
    return spoiled(rng, reference, lambda place: 0.35, [theme])


def in_a_false_scene(rng, reference, theme, length):
    return spoiled(rng, reference, lambda place: 0.35, [(theme + rng.randrange(1, THEMES)) % THEMES])


def worse_when_long(rng, reference, theme, length):
    return spoiled(rng, reference, lambda place: length / 30)


def worse_when_late(rng, reference, theme, length):
    return spoiled(rng, reference, lambda place: place / 7)


@pytest.mark.slow
def test_random_errors_rarely_pass_for_a_fault():
    findings = [finding for seed in range(8) for finding in analysed(at_random, seed).findings.values()]
    assert sum(finding.found for finding in findings) <= 2
    assert 0.35 < sum(finding.p for finding in findings) / len(findings) < 0.65


def test_objects_and_behaviours_invented_together():
    planted = analysed(together)
    assert planted.correlation.invented.found and planted.correlation.invented.value > 0.6
    assert not planted.snowball["behaviors"].position.found


def test_missing_predictions_do_not_pass_for_a_correlation():
    with pytest.warns(mementos.DataWarning):
        finding = analysed(at_random, answered=60).correlation.f1
    assert (finding.sequences, finding.found) == (60, False)


def test_behaviours_invented_by_habit():
    planted = analysed(by_habit).cooccurrence["reference"]
    assert planted.accompanied.found
    assert planted.accompanied.value > 0.9 > 0.3 > planted.accompanied.control
    assert len(planted.companions) == 20
    assert all(case.behavior[1] == case.word[1] for case in planted.companions)  # of one theme


def test_behaviours_that_go_with_the_models_own_inventions():
    planted = analysed(in_a_false_scene).cooccurrence
    assert planted["predicted"].accompanied.found and not planted["reference"].accompanied.found


@pytest.mark.parametrize(("frames", "unit"), [(True, "frames"), (False, "reference sentences")])
def test_scores_that_fall_with_length(frames, unit):
    for snowball in analysed(worse_when_long, frames=frames).snowball.values():
        assert snowball.length.found and not snowball.position.found
        assert snowball.length_unit == unit
        assert sum(band.sequences for band in snowball.by_length) == SEQUENCES
        assert snowball.by_length[0].f1 > snowball.by_length[-1].f1 + 0.3


def test_errors_that_come_late():
    for snowball in analysed(worse_when_late).snowball.values():
        assert snowball.position.found and not snowball.length.found
        assert snowball.by_position == pytest.approx((0.5 / 7, 2.5 / 7, 4.5 / 7), abs=0.08)


def test_perfect_predictions_leave_nothing_to_test():
    findings = analysed(lambda rng, reference, *_: reference).findings.values()
    assert {(finding.value, finding.found) for finding in findings} == {(None, False)}


def analysed_blind(seed, predict):
    """Words are true ever more rarely, and longer sequences have longer references of ever rarer words."""
    rng, items, saved = random.Random(seed), [], {}
    for number in range(SEQUENCES):
        length = rng.randrange(2, 20)
        items.append(mementos.Item(f"rw_{number}", "daily_life", "Text. " * length))
        saved[f"rw_{number}"] = common_first(rng, length), predict(rng)
    return mementos.evaluate(None, mementos.Dataset(items), saved).domains["daily_life"].analyses


def common_first(rng, length):
    return Keywords(*([f"{kind}{n}" for n in range(3 * length) if rng.random() < 2 / (n + 2)] for kind in "ob"))


def test_one_answer_for_every_sequence_has_no_fault_found():
    constant = Keywords(["o0", "o1", "o5", "o9"], ["b0", "b2", "b7"])
    assert not any(finding.found for finding in analysed_blind(0, lambda rng: constant).findings.values())


@pytest.mark.slow
def test_answers_that_never_look_rarely_seem_to_snowball():
    snowballs = [
        each for seed in range(6) for each in analysed_blind(seed, lambda rng: common_first(rng, 6)).snowball.values()
    ]
    assert all(each.by_position[2] > each.by_position[0] + 0.2 for each in snowballs)
    assert sum(each.position.found + each.length.found for each in snowballs) <= 1
