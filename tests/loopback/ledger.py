"""The matches in the bot's database, replayed, and the position that each message showed."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.engine.errors import IllegalMoveError, InvalidError
from bot.engine.match import Match
from bot.engine.moves import Action, parse_move
from bot.engine.record import parse_deal
from bot.engine.rules import Rules
from bot.storage.models import Cause, Entry, Status
from tests.loopback import screen
from tests.loopback.model import Version


class Sighting(NamedTuple):
    """`position` counts the log's entries, as buttons do. None if the log never gets there."""

    version: Version
    position: int | None


@dataclass
class StoredMatch:
    id: int
    channel_id: int
    status: Status
    user_ids: list[int | None]
    log: list[Entry]
    # By position, as far as the log is legal.
    states: dict[int, Match] = field(default_factory=dict)
    sightings: list[Sighting] = field(default_factory=list)
    _positions: dict[screen.Glimpse, list[int]] = field(default_factory=dict)

    @property
    def on_turn(self):
        """A person's id, or None for a computer."""
        return self.user_ids[self.states[len(self.log)].round.turn]

    def replay(self, rules):
        match = None
        for position, (text, cause) in enumerate(self.log, 1):
            try:
                if match is None:
                    match = Match.begin(len(self.user_ids), rules, parse_deal(text))
                elif cause is Cause.DEAL:
                    match = match.deal(parse_deal(text))
                else:
                    match = match.play(parse_move(text))
            except (IllegalMoveError, InvalidError):
                return
            self.states[position] = match
            self._positions.setdefault(_glimpse(match), []).append(position)

    def position_of(self, version):
        """A message with no picture of the table is at position 0, where no tile is known."""
        shown = [self.position_in(version, alt) for alt in screen.alts(version)]
        return None if None in shown else max(shown, default=0)

    def position_in(self, version, alt):
        candidates = self._positions.get(screen.glimpse(version, alt), [])
        stock = None if screen.is_round_end(alt) else screen.stock_size(version)
        if stock is not None:
            candidates = [at for at in candidates if len(self.states[at].round.stock) == stock]
        # A hand that fits none of them is for the search for leaks to judge.
        held = screen.hand_size(alt)
        return min(
            candidates, key=lambda at: len(self.hand_of(version.reader, at)) != held, default=None
        )

    def hand_of(self, reader, position):
        if reader is None or reader.id not in self.user_ids:
            return ()
        return self.states[position].round.hands[self.user_ids.index(reader.id)]


class Ledger(NamedTuple):
    matches: list[StoredMatch]
    # Shown in no match's channel and to none of their players.
    elsewhere: list[Version]


def read_ledger(sql, versions):
    """Each channel and each person must have had one match at most."""
    # First, so that a match opened meanwhile is left out rather than read without its seats.
    heads = sql("SELECT id, channel_id, status, rules FROM matches")
    seats, logs = defaultdict(list), defaultdict(list)
    for match_id, user_id in sql("SELECT match_id, user_id FROM seats ORDER BY match_id, seat"):
        seats[match_id].append(user_id)
    for match_id, text, cause in sql("SELECT match_id, text, cause FROM log ORDER BY sequence"):
        logs[match_id].append(Entry(text, Cause(cause)))
    ledger, owners = Ledger([], []), {}
    for id_, channel_id, status, rules in heads:
        match = StoredMatch(id_, channel_id, Status(status), seats[id_], logs[id_])
        match.replay(Rules.from_json(json.loads(rules)))
        ledger.matches.append(match)
        owners |= dict.fromkeys([channel_id, *filter(None, match.user_ids)], match)
    for version in versions:
        match = owners.get(version.channel_id) or (version.reader and owners.get(version.reader.id))
        if match:
            match.sightings.append(Sighting(version, match.position_of(version)))
        else:
            ledger.elsewhere.append(version)
    return ledger


def _glimpse(match):
    current = match.round
    chain = (len(match.rounds), len(current.chain.laid), str(current.chain.laid[-1].tile))
    if current.outcome:
        return screen.Glimpse(*chain)
    seat, move = current.history[-1] if current.history else (current.opener, None)
    drew = (seat, Action.DRAW) in current.history[-2:]
    return screen.Glimpse(*chain, seat, drew, move is Action.PASS)
