"""Matches' logs as a database holds them: in rows while a match is open, and then packed."""

from collections import defaultdict

from bot.storage.models import Cause, Entry
from bot.storage.packed_log import unpack


def stored_logs(sql):
    """By match, in the order of their ids."""
    logs = defaultdict(list)
    for match_id, text, cause in sql("SELECT match_id, text, cause FROM log ORDER BY sequence"):
        logs[match_id].append(Entry(text, Cause(cause)))
    # Second, so that a match which closes meanwhile is not missed.
    for match_id, packed in sql("SELECT match_id, entries FROM packed_logs"):
        logs[match_id] = list(unpack(packed))
    return defaultdict(list, sorted(logs.items()))


def stored_entries(sql):
    return [entry for log in stored_logs(sql).values() for entry in log]


def unpack_logs(sql):
    """Back into rows, for a test to tamper with."""
    for match_id, packed in sql("SELECT match_id, entries FROM packed_logs"):
        rows = [
            str((match_id, at, text, str(why))) for at, (text, why) in enumerate(unpack(packed))
        ]
        sql(f"INSERT INTO log VALUES {', '.join(rows)}")
    sql("DELETE FROM packed_logs")
