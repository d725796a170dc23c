"""Steps that several tests of the real process share."""

import asyncio
from functools import partial

from tests.loopback.audit import audit
from tests.loopback.ledger import read_ledger
from tests.loopback.party import Party
from tests.loopback.process import PATIENCE_SECONDS
from tests.stored_logs import stored_logs


async def soon(*awaitables):
    return await asyncio.wait_for(asyncio.gather(*awaitables), PATIENCE_SECONDS)


def stored_log(bot, party):
    ids = bot.sql("SELECT id FROM matches WHERE channel_id = ? ORDER BY id", party.channel.id)
    logs = stored_logs(bot.sql)
    return [entry for (match_id,) in ids for entry in logs[match_id]]


def stored_match(bot, party):
    (match,) = (m for m in read_ledger(bot.sql, []).matches if m.channel_id == party.channel.id)
    return match


async def play_a_move(bot, party):
    """Opens the table first if need be. Returns the log with the move in it."""
    before = max(1, len(stored_log(bot, party)))

    def has_moved_and_rests():
        if (length := len(stored_log(bot, party))) <= before:
            return False
        # A lone Draw would be made by the bot, after the log was read.
        states = stored_match(bot, party).states
        return max(states) == length and states[length].round.legal_moves() != ("draw",)

    await soon(party.play(until=has_moved_and_rests))
    return stored_log(bot, party)


async def long_match(world, bot):
    """Two people, one move into a match that no test plays to its end."""
    party = Party.gather(world, target=500)
    await play_a_move(bot, party)
    return party


def shows_the_log(bot, party):
    """Whether the table is up to date, and so is the hand of whoever is on turn."""
    match = stored_match(bot, party)
    (on_turn,) = (person for person in party.people if person.id == match.on_turn)
    messages = (party.table, party.hand(on_turn))
    return all(each and match.position_of(each.shown) == len(match.log) for each in messages)


async def catches_up(bot, party):
    await soon(party.see(partial(shows_the_log, bot, party)))


def harm_done(world, bot):
    """The audit, for matches that are still being played."""
    return audit(world, bot.sql, bot.setup.turn_seconds)._replace(matches_stuck=[]).found()
