"""Playing the deal in the simulated server. The world begins on Thursday 1 January 2026."""

import re
from datetime import date

from bot.computer.levels import Level, choose_move
from bot.engine.moves import parse_move
from bot.features.deal.attempts import AttemptStore
from bot.features.deal.referee import Referee
from tests.e2e.messages import answer, moves, text
from tests.e2e.world import heaviest

FIRST = date(2026, 1, 1)


async def daily(world, player, channel=None):
    return answer(await world.command(player, "daily", channel))


async def tap_out(world, player, panel, pick=heaviest):
    """Every move by a tap."""
    for _ in range(200):
        if not moves(panel):
            return panel
        await world.tap(player, panel, pick(moves(panel)))
    raise AssertionError("the deal did not end")


async def almost_finish(world, player, level=Level.EASY, day=FIRST):
    """Plays a begun attempt up to its last tap, which it gives. Taps are slow."""
    store, referee = map(world.env.bot.parts.get, (AttemptStore, Referee))
    attempt = await store.of(player.id, day)
    play = attempt.play
    for _ in range(200):
        move = choose_move(level, play.line.position.view, play.line.position.seed)
        after = await referee.after(player.id, play, move)
        if after.line.is_over:
            await store.advance(attempt, play, 0, "", attempt.began)
            return move
        play = after
    raise AssertionError("the deal did not end")


async def finish(world, player, level=Level.EASY, day=FIRST, opening=None):
    """`opening` brings up the hand, by `/bendomino daily` unless it is given."""
    opening = opening or (lambda: daily(world, player))
    await opening()
    last = await almost_finish(world, player, level, day)
    panel = await opening()
    label = next(each for each in moves(panel) if parse_move(each) == last)
    await world.tap(player, panel, label)
    return panel


def score_on(panel):
    return int(re.search(r"Score: (\d+)", text(panel))[1])
