"""Holds what people tapped and saw against what the database says in the end."""

import math
from collections import Counter, defaultdict
from itertools import combinations
from typing import NamedTuple

from openskill.models import PlackettLuce

from bot.storage.models import Cause, Status
from tests.loopback import screen
from tests.loopback.launcher import TURN_SECONDS
from tests.loopback.leaks import leaked_tiles, tiles_shown
from tests.loopback.ledger import read_ledger
from tests.loopback.model import EPHEMERAL

# A hand that is this late does not restart its clock, and its reply may take a moment more.
_UNCREDITED_SECONDS = 4.0


class Findings(NamedTuple):
    """Each is a sentence. There should be none."""

    moves_lost: list[str]
    moves_doubled: list[str]
    taps_dropped: list[str]
    turns_taken_away: list[str]
    results_wrong: list[str]
    matches_stuck: list[str]
    tables_left_behind: list[str]
    tiles_leaked: list[str]
    messages_duplicated: list[str]

    def found(self):
        return {kind: sentences for kind, sentences in self._asdict().items() if sentences}


def audit(world, sql, turn_seconds=TURN_SECONDS, *, stored=None):
    """Judge a world in which every match should by now be over.

    With `stored`, only those matches: by id, the length of the log that each was given.
    """
    ledger = read_ledger(sql, world.versions, only=stored)
    interactions, matches = world.interactions.values(), ledger.matches
    taps = {(tap.user.id, tap.custom_id) for tap in interactions}
    untapped = stored or {}
    outside = (each for each in ledger.elsewhere if not (each.reader and each.reader.plays_daily))
    strays = filter(tiles_shown, outside)
    return Findings(
        moves_lost=[line for match in matches for line in _lost_moves(match)],
        moves_doubled=[
            line
            for each in matches
            for line in _doubled_moves(each, taps, untapped.get(each.id, 0))
        ],
        taps_dropped=[
            f"{tap.custom_id} was acknowledged, and then neither saved nor refused"
            for tap in interactions
            if tap.dropped_at
        ],
        turns_taken_away=[
            line for match in matches for line in _unfair_timeouts(match, world, turn_seconds)
        ],
        results_wrong=[*_wrong_results(matches, sql), *_wrong_ratings(sql)],
        matches_stuck=[line for match in matches for line in stuck(match, world)],
        tables_left_behind=[
            f"match {match.id} reached position {position} while its table stood still"
            for match in matches
            if (position := _channel_of(match, world).table_froze_at) < math.inf
        ],
        tiles_leaked=[line for match in matches for line in leaked_tiles(match)]
        + [f"message {version.message_id} shows tiles outside any match" for version in strays],
        messages_duplicated=[line for match in matches for line in _duplicates(match, world)],
    )


def _channel_of(match, world):
    """A match between strangers has none, and its players' DMs stand in."""
    return world.channels.get(match.channel_id) or world.users[match.user_ids[0]].dm


def stuck(match, world):
    is_gone = _channel_of(match, world).is_deleted
    if match.status is not Status.FINISHED and not (is_gone and not match.status.is_open):
        yield f"match {match.id} was left {match.status}"
    elif not is_gone:
        if not any(screen.is_final(version) for version, _ in match.sightings):
            yield f"match {match.id} finished, but nobody was told"
        yield from lagging_messages(match, world)


def lagging_messages(match, world):
    """Lasting cards that the bot can reach, and that stop short of the log's last position."""
    versions = list({each.message_id: each for each, _ in match.sightings}.values())
    if _channel_of(match, world).installer:
        # A guest cannot reach a table whose token it has lost, so only the lowest must follow.
        tables = [
            v for v in versions if screen.is_card(v) and world.messages[v.message_id].is_lasting
        ]
        versions = sorted(tables, key=lambda each: each.message_id)[-1:]
    for version in versions:
        message, reader = world.messages[version.message_id], version.reader
        position = match.position_of(version)
        is_reachable = message.is_lasting and (reader is None or reader.accepts_dms)
        # While others play, a hand follows only as far as that is free.
        must_follow = not (reader and match.status.is_open and reader.id != match.on_turn)
        if is_reachable and must_follow and screen.is_card(version) and position != len(match.log):
            whose = f"{reader.name}'s hand" if reader else "table"
            yield f"match {match.id} left its {whose} at position {position} of {len(match.log)}"


def _lost_moves(match):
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


def _doubled_moves(match, taps, start):
    """A person's move needs their own tap, on a button made for that very position."""
    for position, (text, cause) in enumerate(match.log[start:], start):
        if position + 1 not in match.states:
            yield f"match {match.id} has an illegal entry at {position}"
            return
        if cause in (Cause.CHOSEN, Cause.COMPUTER):
            played = match.states[position].round
            user_id, has_choice = match.user_ids[played.turn], len(played.legal_moves()) > 1
            is_tapped = (user_id, f"bd:move:{match.id}:{position}:{text}") in taps
            if user_id and not is_tapped and (has_choice or screen.lays_a_tile(text)):
                yield f"match {match.id} has a move at {position} that its player never tapped"


def _unfair_timeouts(match, world, turn_seconds):
    """Time may run out only on someone who saw their turn, for all of its time, and ignored it."""
    for position, turn_began in match.timeouts():
        player = world.users[match.user_ids[match.states[position].round.turn]]
        shown_at, gone_at = math.inf, math.inf
        for version, shown in match.sightings:
            # After a round of passes the table looks as it did before them.
            if shown and version.reader is None:
                shown = match.position_of(version, not_before=max(shown, turn_began))
            if (shown or 0) > position:
                gone_at = min(gone_at, version.at)
            elif (shown or 0) >= turn_began and version.reader is player:
                shown_at = min(shown_at, version.at)
            elif (shown or 0) >= turn_began and version.reader is None:
                shown_at = min(shown_at, max(version.at, player.sent_to_table_at))
        turn = f"match {match.id} timed out at {position}"
        if shown_at > gone_at or shown_at == math.inf:
            yield f"{turn}, which its player had not been shown"
        elif gone_at - shown_at < turn_seconds - _UNCREDITED_SECONDS:
            yield f"{turn}, only {gone_at - shown_at:.0f} s after its player was shown it"
        elif (match.id, position) not in player.turns_ignored:
            yield f"{turn}, while its player was trying to move"


def _wrong_results(matches, sql):
    """Outside tournaments each person plays one match, so their totals are that match's result."""
    results = defaultdict(list)
    for match_id, *row in sql("SELECT match_id, won, points FROM results ORDER BY seat"):
        results[match_id].append(tuple(row))
    rows = sql("SELECT user_id, matches, wins, points FROM standings WHERE season = 0")
    totals = {user_id: tuple(row) for user_id, *row in rows}
    for match in matches:
        due = match.outcome() if match.status is Status.FINISHED else []
        if results[match.id] != due:
            yield f"match {match.id} is stored as {results[match.id]} and not {due}"
        for seat, user_id in enumerate(match.user_ids):
            total = (1, *due[seat]) if due else None
            if user_id and totals.get(user_id) != total and not match.in_tournament:
                yield f"match {match.id} is miscounted for seat {seat}"


def _wrong_ratings(sql):
    """Rates each rated result once, in order, with none of the bot's code.

    The share of each change that the limits on farming let through is taken as stored.
    """
    shares = {
        tuple(key): share
        for *key, share in sql("SELECT match_id, seat, season, weight FROM rating_changes")
    }
    model, seated = PlackettLuce(), defaultdict(list)
    for match_id, *row in sql(
        "SELECT match_id, scope_id, season, user_id, place FROM results WHERE rated ORDER BY id"
    ):
        seated[match_id].append(row)
    skills, played = defaultdict(model.rating), Counter()
    for match_id, seats in seated.items():
        scope, this_season, *_ = seats[0]
        for season in (0, this_season):
            keys = [(scope, season, user_id) for _, _, user_id, _ in seats]
            before = [(skills[key].mu, skills[key].sigma) for key in keys]
            after = model.rate([[skills[key]] for key in keys], ranks=[row[-1] for row in seats])
            for seat, (key, (new,)) in enumerate(zip(keys, after, strict=True)):
                (mu, sigma), share = before[seat], shares.get((match_id, seat, season), 1.0)
                skills[key] = model.rating(
                    mu + share * (new.mu - mu), sigma + share * (new.sigma - sigma)
                )
            played.update(keys)
    rows = sql("SELECT scope_id, season, user_id, mu, matches FROM ratings")
    stored = {tuple(key): (mu, count) for *key, mu, count in rows}
    for key in sorted({*stored, *played}):
        mu, count = stored.get(key, (math.nan, 0))
        if count != played[key] or not math.isclose(mu, skills[key].mu):
            yield f"person {key[-1]} has a rating that {played[key]} rated matches do not give"


def _duplicates(match, world):
    """Two cards, or two notices with the same words, in one channel at one time."""
    if _channel_of(match, world).installer:
        # A guest has no nonces, and what it posted before a crash stays until someone taps it.
        return
    alike = defaultdict(dict)
    for version, _ in match.sightings:
        message = world.messages[version.message_id]
        if not message.flags & EPHEMERAL and (version.content or screen.is_card(version)):
            alike[version.channel_id, version.content].setdefault(message, version.at)
    for (_, content), shown_from in alike.items():
        for first, second in combinations(shown_from, 2):
            # A table that moves down is deleted once its successor is up, and shows no more.
            is_table = not (content or first.channel.recipient)
            was_replaced = first.deleted_at < math.inf and first.shown.at <= shown_from[second]
            if shown_from[second] < first.deleted_at and not (is_table and was_replaced):
                yield f"match {match.id} showed {content or 'a card'!r} twice at once"
