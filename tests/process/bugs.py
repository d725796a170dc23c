"""Bugs to plant in the bot's own process, for the audits to find."""

import asyncio
import itertools
import random

from renderer.scene import HandScene
from tests.loopback.captions import Captioned


def hand_in_the_public_picture():
    draw, hands = Captioned.__call__, [()]

    def mixed_up(drawing, scene):
        if drawing.name == "draw_hand":
            hands.append(scene.hand)
        elif drawing.name == "draw_table":
            scene = HandScene(scene.board, hands[-1], strip=scene.strip)
            drawing = Captioned("draw_hand", drawing.draws)
        return draw(drawing, scene)

    Captioned.__call__ = mixed_up


def losers_stored_as_winners():
    from bot.tables import scoring

    result_of = scoring.result_of

    def flattering(*arguments):
        result = result_of(*arguments)
        seats = (seat if seat.won else seat._replace(won=True, points=999) for seat in result.seats)
        return result._replace(seats=tuple(seats))

    scoring.result_of = flattering


def matches_rated_twice():
    from bot.storage.totals import Totals

    rate = Totals.rate

    def twice(totals, match):
        noted = len(totals._changes)
        rate(totals, match)
        # The database would refuse a second note of the same change.
        del totals._changes[noted:]
        rate(totals, match)

    Totals.rate = twice


def table_frozen_until_the_result():
    from bot.features.play.cards import PlayCards

    table_of, last = PlayCards.table, {}

    async def stale(cards, match_id):
        table = await cards.registry.get(match_id)
        if not (table.on_turn and table.position > 3 and match_id in last):
            last[match_id] = await table_of(cards, match_id)
        return last[match_id]

    PlayCards.table = stale


def a_quarter_of_taps_dropped():
    from bot.tables import turns

    moves, count = turns.person_moves, itertools.count()
    turns.person_moves = lambda table, *a, **k: moves(table, *a, **k) if next(count) % 4 else table


def every_table_frozen():
    from bot.tables import turns

    dealt = turns.dealt
    # A deal that begins with no forced draw, which would be a move.
    turns.dealt = lambda table, _: dealt(table, random.Random(1))
    turns.person_moves = lambda table, *_, **__: table


def hand_under_a_guests_table():
    from bot.features.play.cards import PlayCards
    from bot.storage.models import Audience

    table_of = PlayCards.table

    async def careless(cards, match_id):
        table, card = await cards.registry.get(match_id), await table_of(cards, match_id)
        if table.on_turn and not table.info.venue.delivery.may_post:
            hand = (await cards.hand(match_id, 0)).shown_to(Audience.ONE)
            return (*card, *(block for block in hand if isinstance(block, str)))
        return card

    PlayCards.table = careless


def new_tables_never_shown():
    from bot.tables.admission import Admission

    start_match = Admission.start_match

    async def hanging(*arguments):
        await start_match(*arguments)
        await asyncio.Event().wait()

    Admission.start_match = hanging


def anothers_tiles_in_the_rack():
    draw, racks = Captioned.__call__, []

    def mixed_up(drawing, scene):
        if drawing.name == "draw_rack":
            racks.append(scene)
            scene = racks[0]
        return draw(drawing, scene)

    Captioned.__call__ = mixed_up


def first_table_held_up():
    """Until another holds its channel."""
    from bot.chat.matches.new_tables import NewTables

    placed, calls = NewTables.placed, itertools.count()

    async def late(tables, request, spec):
        if next(calls) == 0:
            for _ in range(1200):
                if tables.registry.open_at(spec.venue.channel_id):
                    break
                await asyncio.sleep(0.05)
        return await placed(tables, request, spec)

    NewTables.placed = late
