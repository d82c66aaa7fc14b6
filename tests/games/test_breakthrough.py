import itertools
from dataclasses import replace

import numpy as np
import pytest

import vsenvs
from support import finish, game_of, walk
from vsenvs.games.breakthrough import values
from vsenvs.games.breakthrough.players import OPENING, AlphaBeta, search
from vsenvs.games.breakthrough.rules import ACTIONS, SQUARES, START
from vsenvs.games.breakthrough.rules.engine import FROM_SPIEL, spiel_state
from vsenvs.games.breakthrough.view import BreakthroughView

GAME = game_of("breakthrough")
oracle = GAME.baselines["oracle"]
PERCEPTION = GAME.protocol.perception
# Black's piece on b2 can take a1 or c1 next, and white can take it from either.
INTRUSION = "a7a6 h2h3 a6a5 h3h4 a5a4 h4h5 a4a3 g2g3 a3b2"


def after(moves):
    env = vsenvs.make("breakthrough", obs="text")
    env.reset(seed=0)
    for move in moves.split():
        env.step(move)
    return env


def view_after(moves):
    env = after(moves)
    return env.seat(env.agent_selection).view


def position(black, white, played=20):
    boards = tuple(sum(1 << SQUARES.index(square) for square in side.split()) for side in (black, white))
    return BreakthroughView(played % 2, boards, (0,) * played, (False,) * played)


def test_moves_and_board_follow_openspiel():
    for episode in itertools.chain.from_iterable(walk(GAME, seed=seed) for seed in range(10)):
        view = episode.state.view(None)
        state = spiel_state(view)
        drawn = [row[1:] for row in str(state).upper().splitlines()[:8]]
        assert [row[2:].replace(" ", "") for row in GAME.text(view).splitlines()[1:9]] == drawn
        for seat in episode.to_move:
            theirs = {state.action_to_string(move).rstrip("*") for move in state.legal_actions()}
            assert {ACTIONS[action] for action in episode.legal(seat)} == theirs
        assert episode.returns == state.returns()


def test_only_a_diagonal_move_captures_and_it_has_the_plain_name():
    env = after("a7a6 h2h3 a6a5 h3h4 a5a4 h4h5 a4a3 g2g3")
    with pytest.raises(ValueError, match="not legal"):
        env.step("a3a2")
    env.step("a3b2")
    observation, *_, info = env.last()
    assert info["events"] == {"black_captures": 1, "white_captures": 0}
    assert observation["history"].splitlines() == [
        "white: h4h5",
        "black: a4a3",
        "white: g2g3",
        "black: a3b2 (a capture)",
    ]


def test_reaching_the_far_rank_wins():
    env = after(f"{INTRUSION} g3g4 b2a1")
    assert env.rewards == {"player_0": 1, "player_1": -1} and all(env.terminations.values())
    assert env.observe("player_1")["text"].endswith("Black wins on move 11.")


def test_both_seats_see_the_vector_and_number_their_moves_from_their_own_side():
    env = after("b7c6 b2c3")
    black, white = (env.observe(seat)["observation"] for seat in env.agents)
    assert np.array_equal(black[:128], white[:128])
    assert black[2 * 8 + 2] == black[64 + 5 * 8 + 2] == 1 and black[8 + 1] == 0
    assert ACTIONS.index("b2c3") == ACTIONS.index("b7c6") + len(ACTIONS) // 2


def test_every_square_the_turn_and_the_seat_show():
    view = position("", "")
    views = [view, replace(view, seat=1), replace(view, winner=0), replace(position("", "", 21), seat=0)]
    views += [position(*sides) for square in SQUARES for sides in ((square, ""), ("", square))]
    assert len({GAME.text(each) for each in views}) == len(views)
    assert len({hash(GAME.picture(each).tobytes()) for each in views}) == len(views)
    assert len({GAME.thumbnail(each, (16, 16)).tobytes() for each in views[4:]}) == 128


def test_clicks_go_from_the_piece_to_its_square():
    view = view_after("")
    picture = GAME.picture(view)
    start, end = (
        picture[top + 12, left + width // 2] for left, top, width, _ in GAME.clicks(view)[ACTIONS.index("a7b6")]
    )
    assert start.max() < 120 < end[0]


@pytest.mark.parametrize(
    ("moves", "action", "expected"),
    [
        ("", "a7a6", {}),
        (INTRUSION, "a1b2", {"missed_defence": False}),
        (INTRUSION, "g3g4", {"missed_defence": True}),
        (f"{INTRUSION} g3g4", "b2c1", {"missed_win": False}),
        (f"{INTRUSION} g3g4", "b7b6", {"missed_win": True}),
        # With both its guards gone from a1 and c1, white has no defence to miss.
        ("a7a6 a2b3 a6a5 a1a2 a5a4 d2d3 a4a3 c1d2 a3b2", "h2h3", {}),
    ],
)
def test_mistakes(moves, action, expected):
    assert GAME.protocol.mistakes(view_after(moves), ACTIONS.index(action)) == expected


def test_the_home_ranks_earn_the_papers_score_but_not_ours():
    scene = PERCEPTION.truth(view_after("a7a6 h2h3"))
    home = PERCEPTION.truth(BreakthroughView(0, START, (), ()))
    assert (PERCEPTION.score(scene, home), PERCEPTION.paper_score(scene, home)) == (0, 60 / 64)
    assert PERCEPTION.score(scene, {**scene, "white": home["white"]}) == pytest.approx(1 / 3)
    assert PERCEPTION.score(scene, {}) == PERCEPTION.paper_score(scene, {}) == PERCEPTION.score(home, {}) == 0
    assert PERCEPTION.paper_score(scene, {"black": scene["black"]}) == 0.5
    assert PERCEPTION.paper_score(scene, {"black": SQUARES, "white": SQUARES}) == 0


def test_narration_names_the_move_and_the_capture():
    told = GAME.narrate(view_after(INTRUSION), view_after(f"{INTRUSION} a1b2"))
    assert [each.sentence for each in told] == [
        "A white piece moves from a1 to b2.",
        "The white piece captures a black piece.",
    ]


def minimax(state, depth, ply=0):
    """The heuristic's value for the side to move, by plain search on OpenSpiel's own states."""
    if state.is_terminal():
        return ply - search.WIN
    if depth:
        return max(-minimax(state.child(move), depth - 1, ply + 1) for move in state.legal_actions())
    rows = [row[1:] for row in str(state).splitlines()[:8]]
    black, white = (max(n for n, row in enumerate(rows[::way]) if mark in row) for mark, way in (("b", 1), ("w", -1)))
    return (black - white) * (1 if state.current_player() == 0 else -1)


def test_alpha_beta_picks_a_move_that_plain_minimax_rates_best():
    views = [episode.state.view(None) for seed in (0, 1) for episode in walk(GAME, seed=seed) if episode.to_move]
    for view in views[5::12] + views[-2:]:
        state = spiel_state(view)
        values = {FROM_SPIEL[move]: -minimax(state.child(move), 2, 1) for move in state.legal_actions()}
        assert values[AlphaBeta(3)(view, np.random.default_rng(0))] == max(values.values())


def test_styles_vary_their_openings_and_then_need_no_chance():
    episodes = [finish(GAME, ("depth_3", "depth_4"), seed) for seed in range(20)]
    assert len({str(episode.actions) for episode in episodes}) == 20
    view = episodes[0].past_views(0, len(episodes[0].actions) - OPENING)[0]
    assert GAME.baselines["heuristic"](view, None) == GAME.baselines["depth_5"](view, None)


@pytest.mark.parametrize(
    ("black", "white", "played", "best"),
    [
        ("h2 a8", "g1 a6", 20, {"h2g1", "h2h1"}),
        ("a8 h5", "b7 h1", 20, {"a8b7"}),
        ("g2 a8", "h1 a4", 21, {"h1g2"}),
        ("d5", "e4", 20, {"d5e4"}),
    ],
)
def test_searches_win_and_defend_at_the_boards_corners(black, white, played, best):
    for baseline in (oracle, AlphaBeta(3), AlphaBeta(6)):
        assert ACTIONS[baseline(position(black, white, played), None)] in best


@pytest.mark.slow
def test_the_oracle_beats_the_heuristic_and_the_opponent():
    for seed, other in enumerate(["heuristic"] * 6 + ["opponent"]):
        seat = seed % 2
        assert finish(GAME, [other, "oracle"] if seat else ["oracle", other], seed).returns[seat] == 1


def test_the_opponent_follows_its_generator():
    moves = [GAME.baselines["opponent"](view_after("a7a6"), np.random.default_rng(seed)) for seed in (0, 0, 1, 2, 3)]
    assert moves[0] == moves[1] and len(set(moves)) > 1


def named_values(view):
    return {ACTIONS[action]: value for action, value in GAME.action_values(view).items()}


def wins_by_force(own, other):
    """Whether the mover wins, by plain search on sets of (file, rank), with the mover going up."""
    return any(over or not wins_by_force(*left) for _, over, left in plain_moves(own, other))


def plain_moves(own, other):
    for (file, rank), aside in itertools.product(sorted(own, key=lambda square: -square[1]), (-1, 0, 1)):
        end = file + aside, rank + 1
        if 0 <= end[0] < 8 and end not in own and (aside or end not in other):
            sides = other - {end}, own - {(file, rank)} | {end}
            name = f"{'abcdefgh'[file]}{rank + 1}{'abcdefgh'[end[0]]}{rank + 2}"
            yield name, end[1] == 7 or not sides[0], [{(x, 7 - y) for x, y in side} for side in sides]


def test_values_of_small_endings_are_the_results_of_perfect_play():
    rng, mixed = np.random.default_rng(0), 0
    for _ in range(60):
        # Two pieces a side on three files, close enough to meet.
        cells = [(int(cell % 3), int(2 + cell // 3)) for cell in rng.permutation(12)[:4]]
        white, black = ([f"{'abc'[file]}{rank + 1}" for file, rank in side] for side in (cells[:2], cells[2:]))
        moves = plain_moves(set(cells[:2]), set(cells[2:]))
        truth = {name: 1 if over or not wins_by_force(*left) else -1 for name, over, left in moves}
        assert named_values(position(" ".join(black), " ".join(white), played=21)) == truth
        mixed += len(set(truth.values())) > 1
    assert mixed >= 10


def test_only_taking_an_intruder_saves_the_game():
    assert {name for name, value in named_values(view_after(INTRUSION)).items() if value > -1} == {"a1b2", "c1b2"}


def test_giving_a_piece_away_costs_more_than_the_error():
    found = named_values(view_after("a7a6 b2b3 a6a5 h2h3"))
    assert found["h7h6"] - found["a5a4"] > GAME.protocol.valuation.error and abs(found["h7h6"]) < 0.2


def test_the_curve_is_even_for_both_sides_and_reaches_a_sure_result():
    assert (
        values.as_return(100)
        == -values.as_return(-100)
        == pytest.approx(2 / (1 + np.exp(-100 / values.SCALE)) - 1, 1e-3)
    )
    assert values.as_return(search.WIN - search.DEEPEST) == 1


@pytest.mark.parametrize(
    ("black", "white", "moves"),
    [
        ("a5 h7", "g6 b3", "h7g6"),
        ("a2 h7", "g6 c3", "a2a1 a2b1"),
    ],
)
def test_the_grabber_wins_and_else_captures(black, white, moves):
    rng = np.random.default_rng(0)
    assert {ACTIONS[GAME.baselines["grabber"](position(black, white), rng)] for _ in range(20)} == set(moves.split())


def test_the_runner_favours_its_farthest_piece():
    rng, view = np.random.default_rng(0), position("a5 h7", "g6 b3")
    pushes = sum(ACTIONS[GAME.baselines["runner"](view, rng)].startswith("a5") for _ in range(1000))
    assert pushes == pytest.approx(1000 * (1 / 4 + 3 / 4 * 1 / 2), abs=45)


@pytest.mark.slow
def test_each_partner_up_to_the_expert_mostly_beats_the_one_below_but_not_always():
    for lower, upper in itertools.pairwise(each.name for each in GAME.protocol.partners[:-1]):
        envs = vsenvs.make_vec("breakthrough", 200, seat="random", others=lower, autoreset_mode="same_step")
        envs.reset(seed=0)
        results = np.zeros(200)
        while not results.all():
            results = np.where(results, results, envs.step(envs.baseline_actions(upper))[1])
        assert 0 < results.mean() < 1, (lower, upper)


def test_the_reply_to_the_oracle_wins_from_both_seats():
    exact = GAME.protocol.exact_returns
    assert exact(("reply_to_oracle", "oracle"))[0] == exact(("oracle", "reply_to_oracle"))[1] == 1
    assert exact(("oracle", "expert")) is exact(("oracle", "opponent")) is None


@pytest.mark.parametrize(
    ("moves", "endings"),
    [
        (f"{INTRUSION} g3g4 b2a1", ["won", "lost to a piece that it could have taken"]),
        ("a7a6 a2b3 a6a5 a1a2 a5a4 d2d3 a4a3 c1d2 a3b2 h2h3 b2a1", ["won", "lost to a piece that it could not stop"]),
        (f"{INTRUSION} h5h6 b7b6 h6g7 b6b5 g7h8", ["lost after missing a win", "won"]),
    ],
)
def test_how_it_ended_for_each_seat(moves, endings):
    assert [GAME.protocol.ending(replace(view_after(moves), seat=seat)) for seat in range(2)] == endings


def test_kinds_of_move_are_told_from_the_movers_side():
    for kind, names in {
        "off the home rank": "a1a2 a8b7",
        "in the own half": "a2a3 a3a4 a7a6 a6a5",
        "in the other's half": "a4a5 a5a4 a7a8 a2a1",
    }.items():
        assert set(map(GAME.protocol.valuation.kind, names.split())) == {kind}
