from bot.storage.models import Cause, Status
from bot.tables import presence
from bot.tables.clock import Clock
from tests.tables.steps import playing, waiting


def at(now):
    return Clock(lambda: now, computer_seconds=2)


def test_a_turn_is_alerted_and_then_timed_out():
    table = playing()
    assert at(29).run_down(table) is table
    alerted = at(30).run_down(table)
    assert alerted.info.alerted
    assert at(119).run_down(alerted) is alerted
    assert at(120).run_down(alerted).log[-1].cause is Cause.TIMEOUT


def test_a_lobby_expires_unless_something_happens_in_it():
    assert at(900).run_down(waiting()).info.status is Status.EXPIRED
    stirred = at(800).stamped(waiting(3), waiting())
    assert at(900).run_down(stirred) is stirred


def test_only_a_new_turn_restarts_the_clock():
    table = playing()
    assert at(50).stamped(presence.vote_to_stop(table, 1, True), table).info.since == 0
    assert at(50).stamped(table.with_new_turn(), table).info.since == 50


def test_a_computer_pauses_and_a_closed_table_never_wakes():
    assert at(0).wake_at(presence.leave(playing(), 2)) == 2
    assert at(0).wake_at(presence.end(playing(), Status.STOPPED)) is None
