from bot.computer.levels import Level
from bot.storage.models import Seat, Status
from bot.tables import lobby
from tests.tables.steps import playing, refusal, start, waiting


def test_joining():
    assert [seat.user_id for seat in lobby.join(waiting(1), Seat(9)).info.seats] == [1, 9]
    assert refusal(lobby.join, waiting(), Seat(2)) == "ALREADY_SEATED"
    assert refusal(lobby.join, waiting(4), Seat(9)) == "TABLE_FULL"
    assert refusal(lobby.join, playing(), Seat(9)) == "ALREADY_STARTED"


def test_the_next_person_hosts_when_the_host_leaves_and_the_last_closes_the_lobby():
    table = lobby.leave(waiting(), 1)
    assert table.info.host.user_id == 2
    assert lobby.leave(table, 2).info.status is Status.DESERTED
    assert refusal(lobby.leave, playing(), 1) == "ALREADY_STARTED"


def test_a_double_tap_adds_or_removes_one_computer():
    added = lobby.add_computer(waiting(1), 1, Level.EASY, 0)
    assert refusal(lobby.add_computer, added, 1, Level.EASY, 0) == "LOBBY_CHANGED"
    removed = lobby.remove_computer(added, 1, Level.EASY, 1)
    assert removed.info.seats == waiting(1).info.seats
    assert refusal(lobby.remove_computer, removed, 1, Level.EASY, 1) == "LOBBY_CHANGED"


def test_starting():
    assert start(waiting(), 1).info.status is Status.PLAYING
    assert refusal(start, waiting(), 2) == "NOT_HOST"
    assert refusal(start, waiting(1), 1) == "TOO_FEW_PLAYERS"
    assert refusal(start, waiting(3, teams=True), 1) == "TEAMS_NEED_FOUR"
