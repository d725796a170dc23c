"""Every kind of picture, with each of its labels in the tightest place that it can be."""

from dataclasses import replace
from datetime import date

from bench import drawing_cases as cases
from bot.computer.coaching.coach import RatedMove
from bot.computer.coaching.ratings import Analysis
from bot.computer.coaching.report import Point, Report
from bot.engine.moves import Action
from bot.engine.round import Ending, Outcome
from bot.engine.rules import Rules
from bot.engine.tiles import Tile
from bot.engine.views import FinishedRound, SeatView, public_view, seat_view
from bot.features.practice.rules import rules_scene
from bot.features.review import pictures as review
from bot.features.standings.stats import rating_chart
from bot.features.tournaments import pictures as tournament_pictures
from bot.features.tournaments.pairing.pairings import System
from bot.wording import scenes
from bot.wording.comparison import comparison
from renderer import pictures
from tests.features.tournaments.fields import played
from tests.games import positions

# An end that can close the ring or bend the other way, and one that can only close it.
RINGS_IN_REACH = (
    "6-6, 2-6 A, 0-6 B, 0-1 B, 1-2 B, 2-2 B left, 2-3 B, 2-4 A",
    "6-6, 4-6 A, 4-5 A, 5-5 A left, 0-5 A, 0-4 A, 4-4 A left, 3-4 A",
)


def public(chain, **rules):
    view = public_view(next(cases.played(0, players=4)))
    counts = {"round_number": 28, "scores": (488, 0, 57, 9), "hand_sizes": (1, 2, 10, 14)}
    return replace(view, rules=Rules(500, **rules), chain=chain, **counts)


def hand(tr, chain, tiles, **rules):
    scene = scenes.hand(tr, SeatView(public(chain, **rules), 0, tiles, None, (Action.DRAW,)))
    # Twelve cards lie in two rows of the narrowest kind.
    return scene._replace(ghosts=(scene.ghosts * 12)[:12])


def round_end(tr, moves, winners, points):
    chain = cases.chains(moves)[-1]
    left = cases.unplayed(chain)
    hands = ((), left[:3], left[3:6], left[6:9])
    outcome = Outcome(Ending.OUT, winners, points)
    finished = FinishedRound(28, chain, (), hands, outcome, (488, 0, 488, 0), left[:2])
    return scenes.round_end(tr, finished, Rules(teams=len(winners) == 2))


def gallery(tr):
    """Pairs of a drawing function and its scene."""
    nearly, dead = cases.chains(cases.NEARLY_A_RING)[-1], cases.chains(cases.DEAD_END)[-1]
    midgame, tall = cases.chains(cases.MIDGAME)[-1], cases.chains(cases.TALL)[-1]
    crowded = hand(tr, midgame, cases.unplayed(midgame))
    closing = hand(tr, nearly, cases.unplayed(nearly), single_round=True)
    one_way = scenes.table(tr, public(tall))
    for scene in (crowded, closing, hand(tr, dead, (Tile(5, 6),))):
        yield pictures.draw_hand, scene
    yield pictures.draw_table, one_way
    for moves in RINGS_IN_REACH:
        yield pictures.draw_table, scenes.table(tr, public(cases.chains(moves)[-1]))
    yield pictures.draw_round_end, round_end(tr, cases.RING, (0, 2), 68)
    yield pictures.draw_round_end, round_end(tr, cases.MIDGAME, (0,), 101)
    yield pictures.draw_round_end, round_end(tr, cases.MIDGAME, (), 0)
    yield pictures.draw_replay, (scenes.board(tr, cases.chains(cases.RING)[-1]),)
    yield pictures.draw_rules, rules_scene(tr)
    chart = rating_chart(tr, [(1.78e9 + 3e4 * n, 1000 + n % 7) for n in range(1288)])
    yield chart.draw, chart.scene
    for players in (11, 4):
        field = played(System.KNOCKOUT, players, rounds=0)
        bracket = tournament_pictures.bracket_picture(tr, field, 0)
        yield bracket.draw, bracket.scene
    ranked = tournament_pictures.ranking(played(System.SWISS, 3, rounds=2))
    standings = tournament_pictures.standings_picture(tr, ranked)
    yield standings.draw, standings.scene
    for label in ("picture|hint", "picture|best tile"):
        marked = tuple(ghost._replace(note=tr(label)) for ghost in crowded.ghosts)
        yield pictures.draw_hand, crowded._replace(ghosts=marked)
    strip = closing.strip._replace(
        round=(closing.strip.round[0], tr("picture|of {total}", total=4))
    )
    yield pictures.draw_hand, closing._replace(strip=strip)
    yield from ((picture.draw, picture.scene) for picture in review_pictures(tr))


def review_pictures(tr):
    position = next(positions(0, rules=Rules(two_sided=True)))
    view = seat_view(position, position.round.turn)
    played, best = view.legal[:2]
    rated = RatedMove(1, 1, 0, played, Analysis({best: 1, played: 1}, 0, 1), None)
    curve = (Point(1, 0.5), Point(1, 1, rated), Point(1, 1))
    yield review.chances(tr, Report(curve, 1, 1, 1, (rated,), 0, 0, 0, {}, False))
    for is_deal in (False, True):
        yield comparison(tr, view, rated.analysis, played, best, is_of_best_line=is_deal)
    yield review.all_hands(tr, position.play(best))


def dates(tr):
    return [tr.day(date(2027, month, 28)) for month in range(1, 13)]
