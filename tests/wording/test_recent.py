"""Random matches with automatic moves, timeouts, leavers and teams, read as their players would."""

import re
from collections import Counter
from random import Random

import pytest

from bot.engine.moves import Action, Lay, Side
from bot.engine.rules import HAND_SIZES
from bot.engine.tiles import ALL_TILES
from bot.features.play.hand_card import hand_card
from bot.features.play.table_card import table_card
from bot.i18n.translator import ENGLISH
from bot.storage.models import Cause
from bot.tables import presence, turns
from bot.tables.views import hand_view, table_view
from bot.wording import describe, scenes
from tests.e2e.messages import TILE
from tests.games import positions
from tests.tables.steps import playing, start, waiting

TERMS = [
    (2, {}),
    (3, {}),
    (4, {"teams": True}),
    (2, {"must_lay": True}),
    (3, {"two_sided": True}),
]
# Lines that are not news of a move.
NOT_NEWS = re.compile(r"Your tiles|❌|🔒 Blocks|bends (left|right) and leaves|^A chain|The end of")


def tables(seed, people, rules):
    rng = Random(seed)
    table = turns.dealt(start(waiting(people, target=40, **rules), 1), rng)
    for _ in range(2000):
        yield table
        if not table.info.status.is_open:
            return
        anyone = rng.choice([seat for seat in table.info.seats if not seat.resigned])
        legal, roll = table.match.round.legal_moves(), rng.random()
        move = rng.choice(legal if roll < 0.3 else legal[:1])
        if anyone.away and roll < 0.05:
            table = presence.come_back(table, anyone.user_id)
        elif not anyone.away and roll < 0.01:
            table = (presence.resign if roll < 0.003 else presence.leave)(table, anyone.user_id)
        elif table.on_turn.away:
            table = turns.computer_moves(table, move, table.position)
        elif table.draws_itself:
            table = turns.draw_for(table)
        elif roll > 0.92:
            table = turns.time_out(table)
        else:
            table = turns.person_moves(table, table.on_turn.user_id, move, None)
        table = turns.dealt(table, rng)
    raise AssertionError("the match did not end")


def words(card):
    return "\n".join(block for block in card if isinstance(block, str))


def hand(table, seat, text_mode=False):
    return words(hand_card(ENGLISH, hand_view(table, seat), {}, text_mode=text_mode))


def events(table):
    """From the log: each move's round, seat and cause, and the tile that it laid or drew."""
    causes = (cause for _, cause in table.log if cause is not Cause.DEAL)
    for number, played in enumerate(table.match.rounds):
        players = len(played.hands)
        stock = iter(played.deal[HAND_SIZES[players] * players :])
        yield number, played.opener, Cause.DEAL, "opened", played.chain.laid[0].tile
        for seat, move in played.history:
            tile = next(stock) if move is Action.DRAW else getattr(move, "tile", None)
            yield number, seat, next(causes), "laid" if isinstance(move, Lay) else move.value, tile


def check_hand(table, seat, text_mode):
    """Gives how many tiles arrived unasked."""
    happened = list(events(table))
    chosen = [at for at, e in enumerate(happened) if e[1:3] == (seat, Cause.CHOSEN)]
    since = happened[chosen[-1] + 1 if chosen else 0 :]
    # One who was away, or whose match is over, is told of its current round.
    was_away = table.info.seats[seat].away or any(e[1:3] == (seat, Cause.COMPUTER) for e in since)
    now = len(table.match.rounds) - 1
    first = now if was_away or not table.on_turn else now - 2
    since = [e for e in since if e[0] >= first]
    news = [line for line in hand(table, seat, text_mode).split("\n") if not NOT_NEWS.search(line)]
    told = Counter(TILE.findall("\n".join(news)))
    due = Counter(str(e[4]) for e in since if e[4] and (e[3] != "draw" or e[1] == seat))
    assert not due - told, news
    if was_away or not table.on_turn or (chosen and happened[chosen[-1]][3] == "draw"):
        return 0
    # Besides, only the tile of the player's own last turn.
    assert (told - due).total() <= 1, news
    for other in set(range(table.match.players)) - {seat}:
        theirs = " ".join(
            line
            for line in news
            if re.match(rf"(-# |\*\*Round .*?\*\* )?(Time ran out: )?P{other + 1}\b", line)
        )
        for kind, pattern in (("draw", "drew|Draw"), ("pass", "passed|Pass")):
            assert len(re.findall(pattern, theirs)) == sum(
                e[1::2] == (other, kind) for e in since
            ), news
    return sum(e[1::2] == (seat, "draw") for e in since)


def check_result(table):
    """Gives how many seats were credited with less than their score."""
    view = table_view(table)
    shown = words(table_card(ENGLISH, view, {}))
    for terms, total in re.findall(r"(\d+(?: \+ \d+)+) = (\d+)", shown):
        assert sum(map(int, terms.split(" + "))) == int(total)
    for at, outcome in enumerate(view.result.seats):
        name = f"P{at + 1}"
        (points,) = map(int, re.findall(rf"\*\*{name}\*\* · (\d+) point", shown))
        won = re.findall(rf"-# .*{name}.* won \d+ of \d+ rounds?: (?:.* = )?(\d+)", shown)
        assert sum(map(int, won)) == points == table.match.scores[at]
        for score in re.findall(rf"Scores: .*{name} (\d+)", shown):
            assert int(score) == points
        lent = re.findall(rf"(\d+) points? that a computer scored for {name}", shown)
        assert points - sum(map(int, lent)) == outcome.points
    return shown.count("that a computer scored")


@pytest.mark.parametrize(("people", "rules"), TERMS)
def test_all_since_a_players_last_choice_is_told_once_and_each_result_adds_up(people, rules):
    most_arrived = lent = 0
    for seed in range(8):
        for table in tables(seed, people, rules):
            if table.on_turn or table.match.round.outcome:
                seat = table.match.round.turn if table.position % 2 else seed % people
                most_arrived = max(most_arrived, check_hand(table, seat, text_mode=seed == 0))
        lent += check_result(table) if table_view(table).result else 0
    assert most_arrived >= 2
    assert lent or rules, "no stand-in scored in a standard match"


def test_the_news_of_a_round_stays_within_six_lines():
    for table in tables(1, 4, {}):
        if table.on_turn and not hand_view(table, 0).missed:
            assert hand(table, 0).count("\n-# ") <= len(("seats", "tiles")) + 6


def test_a_forced_draw_says_why_the_matching_tiles_could_not_be_laid():
    explained = 0
    for table in (each for seed in range(8) for each in tables(seed, 2, {})):
        if table.on_turn and table.on_turn.is_present and table.log[-1] == ("draw", Cause.FORCED):
            played = table.match.round
            crossed = " ".join(re.findall("❌.*", hand(table, played.turn)))
            for tile in set(played.hands[played.turn]) - {played.drawn}:
                matches = any(end.number in tile for end in played.chain.ends)
                assert (str(tile) in crossed) == matches
                explained += matches
    assert explained > 5


@pytest.mark.parametrize("two_sided", [False, True])
def test_an_ends_label_and_the_crosses_agree_with_the_legal_moves(two_sided):
    labels = set()
    rules = waiting(target=1, two_sided=two_sided).info.rules
    for chain in {each.round.chain for seed in range(30) for each in positions(seed, rules=rules)}:
        left = set(ALL_TILES) - {laid.tile for laid in chain.laid}
        for side, end in zip(Side, scenes.board(ENGLISH, chain).ends, strict=False):
            ways = [way for way in chain.placements(left) if way.move.side is side]
            assert ("ring" in end[-1]) == any(way.fits and way.meets_other_end for way in ways)
            for way in (way for way in ways if not way.meets_other_end or not way.fits):
                assert way.fits == (str(way.laid.bend) in end[-1] or "either" in end[-1])
            labels.add(end[-1])
        for move in chain.lays(left):
            notes = describe.misfit_notes(ENGLISH, chain, [move.tile])
            assert not any(f"match at {move.side}" in note for note in notes)
    assert {"left, or ring", "right, or ring", "either bend"} <= labels


def test_a_resigned_partner_reads_the_same_at_the_table_and_in_a_hand():
    table = presence.resign(playing(4, teams=True), 3)
    for shown in (
        hand(table, 0),
        hand(table, 0, True),
        words(table_card(ENGLISH, table_view(table), {})),
    ):
        assert re.search("P3.*resigned, a computer plays", shown)
