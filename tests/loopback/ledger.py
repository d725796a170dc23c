"""The matches in the bot's database, replayed, and the position that each message showed."""

import json
import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.engine.errors import IllegalMoveError, InvalidError
from bot.engine.match import Match
from bot.engine.moves import parse_move
from bot.engine.record import parse_deal
from bot.engine.rules import Rules
from bot.storage.models import Cause, Entry, Status
from tests.loopback import screen
from tests.loopback.captions import Glimpse
from tests.loopback.model import Version
from tests.stored_logs import stored_logs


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
    in_tournament: bool = False
    # By position, as far as the log is legal.
    states: dict[int, Match] = field(default_factory=dict)
    sightings: list[Sighting] = field(default_factory=list)
    _positions: dict[Glimpse, list[int]] = field(default_factory=dict)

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

    def position_of(self, version, *, not_before=math.inf):
        """A message with no picture of the table is at position 0, where no tile is known.

        Of several positions that look alike, the first from `not_before` on, or else the last.
        """
        if screen.rack(version):
            alike = self._rests_at(version)
        elif glimpse := screen.glimpse(version):
            alike = self._positions.get(glimpse, [])
        else:
            return 0
        if moves := screen.moves(version):
            alike = [at for at in alike if at == screen.aim_of(moves[0]).position]
        return next((at for at in alike if at >= not_before), max(alike, default=None))

    def place_racks(self):
        """A hand at rest fits many positions. It gets the last before its message's next board."""
        following = {}
        for at, (version, position) in reversed(list(enumerate(self.sightings))):
            if screen.rack(version):
                alike, bound = self._rests_at(version), following.get(version.message_id, math.inf)
                last = max(
                    (each for each in alike if each <= bound), default=min(alike, default=None)
                )
                self.sightings[at] = Sighting(version, last)
            elif position:
                following[version.message_id] = position

    def _rests_at(self, version):
        if not (version.reader and version.reader.id in self.user_ids):
            return []
        tiles, seat = screen.rack(version), self.user_ids.index(version.reader.id)
        return [
            at
            for at, state in self.states.items()
            if not (state.round.outcome or state.round.turn == seat)
            and {*map(str, state.round.hands[seat])} == tiles
        ]

    def timeouts(self):
        """Where time ran out, each with the position at which that turn began."""
        began, has_run_out = 0, False
        for position, (_, cause) in enumerate(self.log):
            if position not in self.states:
                continue
            if not self.states[position].round.drawn:
                began, has_run_out = position, False
            if cause is Cause.TIMEOUT and not has_run_out:
                has_run_out = True
                yield position, began

    def outcome(self):
        """Whether each seat won, and its points, by the rules alone."""
        end = self.states[max(self.states)]
        return [(seat in end.winners, points) for seat, points in enumerate(end.scores)]

    def hand_of(self, reader, position):
        if reader is None or reader.id not in self.user_ids:
            return ()
        return self.states[position].round.hands[self.user_ids.index(reader.id)]


class Ledger(NamedTuple):
    matches: list[StoredMatch]
    # Shown in no match's channel and to none of their players.
    elsewhere: list[Version]


def read_ledger(sql, versions, *, only=None):
    """Outside tournaments, a channel or person must have had one match at most. `only` has ids."""
    # First, so that a match opened meanwhile is left out rather than read without its seats.
    heads = sql("SELECT id, channel_id, status, rules, source FROM matches")
    seats = defaultdict(list)
    for match_id, user_id in sql("SELECT match_id, user_id FROM seats ORDER BY match_id, seat"):
        seats[match_id].append(user_id)
    logs = stored_logs(sql)
    ledger, owners, by_id = Ledger([], []), {}, {}
    for id_, channel_id, status, rules, source in heads:
        if only is not None and id_ not in only:
            continue
        match = StoredMatch(id_, channel_id, Status(status), seats[id_], logs[id_])
        match.replay(Rules.from_json(json.loads(rules)))
        ledger.matches.append(match)
        match.in_tournament = (source or "").startswith("tournament:")
        if match.in_tournament:
            by_id[id_] = match
        else:
            owners |= dict.fromkeys([channel_id, *filter(None, match.user_ids)], match)
    furthest = {}
    for version in versions:
        match = owners.get(version.channel_id) or (version.reader and owners.get(version.reader.id))
        if match := match or by_id.get(screen.match_in(version)):
            position = None
            if not screen.rack(version):
                not_before = furthest.get(version.message_id, 0)
                position = match.position_of(version, not_before=not_before)
                furthest[version.message_id] = position or 0
            match.sightings.append(Sighting(version, position))
        else:
            ledger.elsewhere.append(version)
    for match in ledger.matches:
        match.place_racks()
    return ledger


def _glimpse(match):
    current = match.round
    chain = (len(match.rounds), len(current.chain.laid))
    return Glimpse(*chain) if current.outcome else Glimpse(*chain, len(current.stock), current.turn)
