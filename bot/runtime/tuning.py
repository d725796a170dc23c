"""The timings, limits and sources of chance that tests and benchmarks choose for themselves."""

import math
from random import Random, SystemRandom
from typing import NamedTuple

from bot.i18n.catalogues import Catalogues


class Tuning(NamedTuple):
    deals: Random = SystemRandom()
    daily_secrets: Random = SystemRandom()
    computer_seeds: Random = SystemRandom()
    catalogues: Catalogues = Catalogues()
    # Long enough for people to see one tile land before the next does.
    computer_seconds: float = 1.2
    # The least and the most before an automatic draw: about as long as people take to choose one.
    draw_seconds: tuple[float, float] = (1.5, 4.5)
    # An outage is tried at the first of these. Other failures go through them and keep the last.
    message_retry_seconds: tuple[float, ...] = (1, 10, 30, 120, 600)
    clock_retry_seconds: float = 15.0
    gateway_answer_seconds: float = 5.0
    # Between two logins, where processes take turns. Discord asks for 5.
    login_seconds: float = 5.25
    # What Litestream asks for, as its checkpoints lock the file.
    database_busy_seconds: float = 5.0
    database_retry_seconds: float = 2.0
    # So many pictures within so many seconds are what about 80 live tables ask for.
    busy_pictures: int = 300
    busy_seconds: float = 10.0
    # Of the tables that have changed in the last two minutes: in all, and in one server.
    crowded_tables: int = 100
    small_server_tables: int = 4
    # On a crowded bot, how long a table that nobody is known to watch lets moves add up.
    held_table_seconds: float = 25.0
    # On a crowded bot, how long a move waits to be acknowledged with its new hand.
    answer_by_edit_seconds: float = 0.15
    # On a crowded bot, between two copies of the taps' tokens.
    keep_tokens_seconds: float = 60.0
    # A longer timer is never set. Only for the demo, where time stands still.
    longest_timer_seconds: float = math.inf
    # A start has enough else to do.
    first_backup_seconds: float = 60.0
    # A shorter match is decided by one deal.
    rated_target: int = 30
    # For so long after joining a server, the bot still posts its welcome there.
    welcome_seconds: float = 86_400.0
    tables_per_server: int = 500
