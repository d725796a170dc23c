from bot.storage.models import Status
from bot.tables import presence
from tests.tables.steps import playing, refusal


def test_leaving_and_coming_back():
    left = presence.leave(playing(), 2)
    assert refusal(presence.leave, left, 2) == "AWAY"
    assert refusal(presence.come_back, left, 1) == "ALREADY_PRESENT"
    back = presence.come_back(left, 2)
    assert back.on_turn.is_present
    assert back.info.turn_number > left.info.turn_number


def test_a_match_stops_only_when_everyone_present_agrees():
    asked = presence.vote_to_stop(playing(), 1, True)
    assert asked.info.status is Status.PLAYING
    assert presence.vote_to_stop(asked, 2, True).info.status is Status.STOPPED
    refused = presence.vote_to_stop(asked, 2, False)
    assert not any(seat.wants_stop for seat in refused.info.seats)


def test_a_closed_table_stays_as_it_closed():
    stopped = presence.end(playing(), Status.STOPPED)
    assert presence.end(stopped, Status.UNREACHABLE) is stopped
    assert refusal(presence.leave, stopped, 1) == "MATCH_OVER"
