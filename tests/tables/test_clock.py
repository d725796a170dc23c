from functools import partial

import pytest

from bot.storage.models import Cause, Seat, Status
from bot.tables import lobby, presence
from bot.tables.clock import Clock
from tests.tables.steps import playing, waiting


def at(now):
    return Clock(lambda: now, computer_seconds=2, draw_seconds=(1, 5))


def test_a_turn_is_alerted_and_then_timed_out():
    table = playing()
    assert at(29).run_down(table) is table
    alerted = at(30).run_down(table)
    assert alerted.info.alerted
    assert at(119).run_down(alerted) is alerted
    assert at(120).run_down(alerted).log[-1].cause is Cause.TIMEOUT


def test_a_lobby_expires_but_leaves_a_late_guest_time_to_start():
    quiet = at(180).stamped(at(180).run_down(waiting()), waiting())
    assert quiet.info.host_is_quiet
    assert at(900).run_down(quiet).info.status is Status.EXPIRED
    stirred = at(800).stamped(lobby.join(quiet, Seat(9)), quiet)
    assert at(900).run_down(stirred) is stirred


@pytest.mark.parametrize("every", [10, 100, 170, 600])
@pytest.mark.parametrize("people", [1, 2, 3])
def test_a_passer_by_cannot_keep_a_lobby_open(people, every):
    table, now = waiting(people), 0
    while table.info.status is Status.LOBBY and now < 1080:
        now += 10
        steps = [partial(lobby.join, person=Seat(9)), partial(lobby.leave, user_id=9)]
        for step in (*steps * (now % every == 0), at(now).run_down):
            table = at(now).stamped(step(table), table)
        assert table.info.host_is_quiet == (now >= 180)
    assert table.info.status is Status.EXPIRED
    assert now == 900 or people > 1


def test_a_host_cannot_hold_a_channel_by_fiddling():
    table = waiting()
    for now in range(100, 900, 100):
        table = at(now).stamped(lobby.choose_target(table, 1, now), table)
        assert not at(now + 99).run_down(table).info.host_is_quiet
    assert at(900).run_down(table).info.host_is_quiet


def test_the_pause_before_a_draw_is_uneven_and_leaves_the_clock_alone():
    stuck = "6-6 0-0 0-1 0-2 0-3 0-4 0-5  2-2 2-3 2-4 2-5 3-3 3-4 3-5"
    tables = [playing(deal=f"{stuck} {top}") for top in ("0-6", "1-6", "2-6", "3-6", "4-6")]
    pauses = {at(0).wake_at(table) for table in tables}
    assert len(pauses) == 5
    assert all(1 <= pause <= 5 for pause in pauses)
    drawn = at(5).stamped(at(5).run_down(tables[0]), tables[0])
    assert drawn.log[-1] == ("draw", Cause.FORCED)
    assert drawn.info.since == 0


def test_against_computers_alone_a_forced_draw_comes_at_once():
    table = playing(deal="6-6 0-0 0-1 0-2 0-3 0-4 0-5  2-2 2-3 2-4 2-5 3-3 3-4 3-5")
    solo = table.with_seat(0, user_id=None, level="easy")
    assert at(0).run_down(table) is table
    assert at(0).run_down(solo).log[1] == ("draw", Cause.FORCED)


def test_only_a_new_turn_restarts_the_clock():
    table = playing()
    assert at(50).stamped(presence.vote_to_stop(table, 1, True), table).info.since == 0
    assert at(50).stamped(table.with_new_turn(), table).info.since == 50


def test_a_computer_pauses_and_a_closed_table_never_wakes():
    assert at(0).wake_at(presence.leave(playing(), 2)) == 2
    assert at(0).wake_at(presence.end(playing(), Status.STOPPED)) is None
