"""A year of a club's play, written straight into a database of this or an earlier schema."""

import json
import random
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import Any

from bench.plain_match import plain_match
from bot.storage.models import EVERYWHERE, Entry
from bot.storage.packed_log import pack
from tests.databases import Place
from tests.seeding import LONG_AGO

# Discord's ids take eight bytes.
SERVER, FIRST_PERSON, FIRST_MESSAGE = 10**18, 2 * 10**18, 3 * 10**18
YEAR_SECONDS = 365 * 86_400
MATCHES_PER_LADDER_MATCH = 10
MATCHES_PER_DAILY = 4
DAILY_TABLES = ("puzzle_days", "deal_scores", "deal_weeks")

_DISTINCT_LOGS = 100
_CHANNELS = 20
_FIRST_DAY = date(2024, 1, 1).toordinal()
_MATCH = {"in_dm": False, "status": "finished", "pace": "live", "alerted": False}
_MATCH |= {"rules": json.dumps({"target": 100, "no_stalling": True})}
_SEAT = {"away": False, "missed_turns": 0, "wants_stop": False}
_RESULT = {"board": "people", "season": 1, "rated": True, "length": 1.0, "rings": 0}

Row = dict[str, Any]


@cache
def played_logs() -> list[tuple[Entry, ...]]:
    """Whole matches to 100."""
    dice = random.Random(1)
    return [list(plain_match(dice))[-1].log for _ in range(_DISTINCT_LOGS)]


def fill(place: Place, matches: int, players: int) -> int:
    """Gives how many matches there are with the ladder's. The totals are left to `rebuild`."""
    dice, rows = random.Random(1), defaultdict(list)
    total = matches + matches // MATCHES_PER_LADDER_MATCH
    people = range(FIRST_PERSON, FIRST_PERSON + players)
    for number in range(1, total + 1):
        is_ladder = number % (MATCHES_PER_LADDER_MATCH + 1) == 0
        seated = dice.sample(people, 2 if is_ladder else dice.choice((2, 2, 3, 4)))
        for table, row in _match(number, seated, is_ladder, YEAR_SECONDS * number / total, dice):
            rows[table].append(row)
    for table, row in _dailies(matches // MATCHES_PER_DAILY, people, dice):
        rows[table].append(row)
    if _columns(place, "packed_logs"):
        packed = list(map(pack, played_logs()))
        rows["packed_logs"] = [
            {"match_id": number, "entries": packed[number % len(packed)]}
            for number in range(1, total + 1)
        ]
    for table, theirs in rows.items():
        _insert(place, table, theirs)
    if "packed_logs" not in rows:
        _log_in_rows(place)
    return total


def _match(
    number: int, seated: list[int], is_ladder: bool, second: float, dice: random.Random
) -> Iterator[tuple[str, Row]]:
    at, log = LONG_AGO + second, played_logs()[number % _DISTINCT_LOGS]
    scope, channel = EVERYWHERE[:2] if is_ladder else (SERVER, SERVER + dice.randrange(_CHANNELS))
    head = {"id": number, "scope_id": scope, "channel_id": channel, "has_table": not is_ladder}
    head |= dict.fromkeys(("turn_number", "revision", "shown_revision"), len(log))
    yield "matches", _MATCH | head | {"since": at, "opened_at": at - 900.5}
    post = {"match_id": number, "number": 0, "turn_number": 0}
    message = FIRST_MESSAGE + 5 * number
    if not is_ladder:
        table = {"kind": "table", "seat": -1, "channel_id": channel, "message_id": message}
        yield "posts", post | table
    for seat, person in enumerate(seated):
        who = {"match_id": number, "seat": seat, "user_id": person}
        yield "seats", _SEAT | who | {"name": _name(person)}
        hand = {"kind": "panel", "seat": seat, "channel_id": person}
        yield "posts", post | hand | {"message_id": message + 1 + seat}
        points = dice.randrange(100) if seat else 100 + dice.randrange(30)
        outcome = {"place": seat + 1, "won": not seat, "points": points, "best_round": points // 3}
        yield "results", _RESULT | who | outcome | {"scope_id": scope, "finished_at": at + 0.5}


def _dailies(count: int, people: range, dice: random.Random) -> Iterator[tuple[str, Row]]:
    """So many solved puzzles, and as many deals, each on its player's table and the server's."""
    weeks = {}
    for turn in sorted(dice.sample(range(365 * len(people)), count)):
        days, person = turn // len(people), people[turn % len(people)]
        at, score = LONG_AGO + 86_400.5 * days, dice.randrange(100)
        who = {"user_id": person, "day": _FIRST_DAY + days, "time_zone": "UTC", "played_at": at}
        yield "puzzle_days", who | {"solved": True}
        deal = who | {"name": _name(person), "entered_at": at, "merit": 10**6 * score}
        deal |= dict.fromkeys(("score", "points", "conceded"), score)
        for scope in (person, SERVER):
            yield "deal_scores", deal | {"scope_id": scope}
            week = {"scope_id": scope, "day": _FIRST_DAY + days - days % 7, "days": 1}
            weeks[scope, person, days // 7] = deal | week
    yield from (("deal_weeks", row) for row in weeks.values())


def _name(person: int) -> str:
    return f"Player {person - FIRST_PERSON}"


def _columns(place: Place, table: str) -> set[str]:
    query = "SELECT column_name FROM information_schema.columns WHERE table_name = ?"
    names = place.sql("SELECT name FROM pragma_table_info(?)" if place.is_sqlite else query, table)
    return {name for (name,) in names}


def _insert(place: Place, table: str, rows: list[Row]) -> None:
    """What the schema has no place for is left out."""
    if not (names := sorted(_columns(place, table) & rows[0].keys())):
        return
    into, values = f"{table} ({', '.join(names)})", ([row[n] for n in names] for row in rows)
    with place.connect() as connection:
        connection.execute("BEGIN")
        if place.is_sqlite:
            marks = ", ".join("?" * len(names))
            connection.executemany(f"INSERT INTO {into} VALUES ({marks})", values)
        else:
            with connection.cursor().copy(f"COPY {into} FROM STDIN") as copy:
                for row in values:
                    copy.write_row(row)
        connection.execute("COMMIT")


def _log_in_rows(place: Place) -> None:
    place.sql(
        "CREATE TABLE played (number int, sequence int, text text, cause text,"
        " PRIMARY KEY (number, sequence))"
    )
    rows = [
        {"number": number, "sequence": at, "text": text, "cause": cause.value}
        for number, log in enumerate(played_logs())
        for at, (text, cause) in enumerate(log)
    ]
    _insert(place, "played", rows)
    insert = f"""INSERT INTO log SELECT id, sequence, text, cause FROM matches CROSS JOIN played
                 WHERE number = id % {_DISTINCT_LOGS} ORDER BY id, sequence"""
    if not place.is_sqlite:
        # A foreign key that is added afterwards is checked in one pass.
        insert = f"""ALTER TABLE log DROP CONSTRAINT log_match_id_fkey; {insert};
            ALTER TABLE log ADD FOREIGN KEY (match_id) REFERENCES matches ON DELETE CASCADE"""
    place.sql(insert)
    place.sql("DROP TABLE played")
