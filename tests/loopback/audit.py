"""Holds what people tapped and saw against what the database says in the end."""

import json
from collections import Counter
from typing import NamedTuple

from bot.storage.models import Cause, Status
from tests.loopback import screen
from tests.loopback.ledger import read_ledger


class Findings(NamedTuple):
    """Each is a sentence. There should be none."""

    moves_lost: list[str]
    moves_doubled: list[str]
    results_miscounted: list[str]
    matches_stuck: list[str]
    tiles_leaked: list[str]

    def found(self):
        return {kind: sentences for kind, sentences in self._asdict().items() if sentences}


def audit(world, sql):
    """Judge a world in which every match should by now be over."""
    ledger = read_ledger(sql, world.versions)
    taps = {(tap.user.id, tap.custom_id) for tap in world.interactions.values()}
    matches = ledger.matches
    strays = [version for version in ledger.elsewhere if _tiles_in(_as_sent(version))]
    return Findings(
        moves_lost=[line for match in matches for line in lost_moves(match)],
        moves_doubled=[line for match in matches for line in doubled_moves(match, taps)],
        results_miscounted=list(_miscounted_results(matches, sql)),
        matches_stuck=[line for match in matches for line in _stuck(match, world)],
        tiles_leaked=[line for match in matches for line in _leaked_tiles(match)]
        + [f"message {version.message_id} shows tiles outside any match" for version in strays],
    )


def lost_moves(match):
    """A message showed a position that the log never reaches, or went back to an earlier one.

    Going back catches a move that was lost and then made again in the same way.
    """
    furthest = Counter()
    for version, position in match.sightings:
        if position is None:
            yield f"match {match.id} showed a position that is not in its log"
        elif 0 < position < furthest[version.message_id]:
            yield f"match {match.id} went back to position {position}"
        furthest[version.message_id] = position or furthest[version.message_id]


def doubled_moves(match, taps):
    """A person's move needs their own tap, on a button made for that very position."""
    for position, (text, cause) in enumerate(match.log):
        if position + 1 not in match.states:
            yield f"match {match.id} has an illegal entry at {position}"
            return
        if cause in (Cause.CHOSEN, Cause.COMPUTER):
            user_id = match.user_ids[match.states[position].round.turn]
            if user_id and (user_id, f"bd:move:{match.id}:{position}:{text}") not in taps:
                yield f"match {match.id} has a move at {position} that its player never tapped"


def _miscounted_results(matches, sql):
    results = dict(sql("SELECT match_id, count(*) FROM results GROUP BY match_id"))
    played = dict(
        sql("SELECT user_id, sum(matches) FROM standings WHERE season = 0 GROUP BY user_id")
    )
    rated = dict(sql("SELECT user_id, matches FROM ratings WHERE season = 0"))
    for match in matches:
        due = int(match.status is Status.FINISHED)
        people = list(filter(None, match.user_ids))
        if (
            results.get(match.id, 0) != due * len(match.user_ids)
            or any(played.get(user_id, 0) != due for user_id in people)
            or any(rated.get(user_id, 0) > due for user_id in people)
        ):
            yield f"match {match.id} is not counted exactly {('no times', 'once')[due]}"


def _stuck(match, world):
    is_gone = world.channels[match.channel_id].is_deleted
    at_table = [version for version, _ in match.sightings if version.channel_id == match.channel_id]
    if match.status is not Status.FINISHED and not (is_gone and not match.status.is_open):
        yield f"match {match.id} was left {match.status}"
    elif not is_gone and not any(map(screen.is_final, at_table)):
        yield f"match {match.id} finished, but its table never said so"
    elif not is_gone and any(entry.cause is Cause.TIMEOUT for entry in match.log):
        # These people answer at once, so somebody was never shown their turn.
        yield f"match {match.id} moved on only when a clock ran out"


def _leaked_tiles(match):
    for version, position in match.sightings:
        if position is None:
            continue
        sent, known = _as_sent(version), set()
        # A finished round's hands are public, but only in that round's own picture: anywhere
        # else the same tile may give away the next deal.
        for alt in filter(screen.is_round_end, screen.alts(version)):
            ended = match.states[match.position_in(version, alt)].round
            if _tiles_in(alt) <= _known_tiles(ended, ended.hands):
                sent = sent.replace(json.dumps(alt, ensure_ascii=False), "")
        if position:
            current, own = match.states[position].round, match.hand_of(version.reader, position)
            known = _known_tiles(current, current.hands if current.outcome else [own])
        for tile in sorted(_tiles_in(sent) - known):
            reader = version.reader.name if version.reader else "everyone"
            yield f"match {match.id} showed {tile} to {reader} at position {position}"


def _known_tiles(played_round, hands):
    laid = [each.tile for each in played_round.chain.laid]
    return {str(tile) for tiles in (laid, *hands) for tile in tiles}


def _as_sent(version):
    """Every text, label, alt text, file name and custom id."""
    return json.dumps([version.content, version.components], ensure_ascii=False)


def _tiles_in(sent):
    return set(screen.TILE.findall(sent))
