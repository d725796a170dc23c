"""Bugs in the real process that once passed the benchmarks with all zeros."""

import time

from bench.load_verdict import harm_done
from bench.soak import Plan, soak
from tests.loopback import screen
from tests.loopback.launcher import Setup
from tests.loopback.party import Party
from tests.process.playing import soon


def with_bugs(*names):
    bugs = tuple(f"tests.process.bugs:{name}" for name in names)
    return Setup(draws=False, pauses=False, bugs=bugs, seed=1)


async def test_the_soak_finds_a_drawn_hand_a_false_result_and_dropped_taps(tmp_path):
    setup = with_bugs(
        "hand_in_the_public_picture", "losers_stored_as_winners", "a_quarter_of_taps_dropped"
    )
    plan = Plan.calm(matches=1, setup=setup, retry_seconds=0.2, patience_seconds=0.2)

    report = await soak(plan, tmp_path)

    assert set(report.findings.found()) == {"tiles_leaked", "results_wrong", "taps_dropped"}


async def test_the_soak_finds_a_table_that_freezes_and_a_match_that_is_rated_twice(tmp_path):
    setup = with_bugs("table_frozen_until_the_result", "matches_rated_twice")

    report = await soak(Plan.calm(matches=1, setup=setup, table_patience_seconds=0.5), tmp_path)

    assert set(report.findings.found()) == {"tables_left_behind", "results_wrong"}
    assert all("rating" in sentence for sentence in report.findings.results_wrong)


async def test_a_load_run_fails_when_its_tables_are_frozen(world, bot):
    bot.setup = with_bugs("every_table_frozen")
    await bot.start()
    party = Party.gather(world)
    party.retry_seconds = 0.3
    await soon(party.play(until=lambda: party.table and screen.glimpse(party.table.shown)))
    measured_from = time.monotonic()
    await soon(party.play_moves(1))

    harm = harm_done(world, bot, 2, measured_from)

    assert {kind for kind in harm if harm[kind]} == {"tables_frozen", "tables_never_opened"}
