"""The notifications that a match's state calls for. Each is deleted when it no longer does."""

from collections.abc import Iterator

from bot.chat.matches.kit import Wanted
from bot.features.play.leaving import come_back_button
from bot.i18n.translator import Text, Translator
from bot.storage.messages.posts import PostKind
from bot.storage.models import Pace, Status
from bot.tables import clock, turns
from bot.tables.table import Table
from bot.wording.shared_buttons import PREFER, stop_request
from bot.wording.text import channel_mention, time_until


def notices(
    tr: Translator, table: Table, at: int, *, wants_alerts: bool, must_alert: bool
) -> Iterator[Wanted]:
    info, seat = table.info, table.info.seats[at]
    if info.status is not Status.PLAYING or seat.resigned:
        return
    # Outside a server, a notice stands in the chat itself or there is no channel to name.
    is_unplaced = not info.venue.delivery.has_server
    channel, off = (
        channel_mention(info.venue.channel_id),
        PREFER.button(tr("Turn alerts off"), "alerts", False),
    )
    if (wants_alerts or must_alert) and info.alerted and seat.is_present and table.on_turn is seat:
        when, offered = time_until(clock.deadline(info)), (off,) if wants_alerts else ()
        if info.reminded:
            text = tr(
                "Time is running out for your turn at Bendomino in {channel}: it is up {when}.",
                channel=channel,
                when=when,
            )
            if is_unplaced:
                text = tr(
                    "Time is running out for your turn at Bendomino: it is up {when}.", when=when
                )
            yield Wanted(PostKind.REMINDER, at, info.turn_number, text, offered)
        else:
            text = tr(
                "It is your turn at Bendomino in {channel}. Time is up {when}.",
                channel=channel,
                when=when,
            )
            if is_unplaced:
                text = tr("It is your turn at Bendomino. Time is up {when}.", when=when)
            yield Wanted(PostKind.ALERT, at, info.turn_number, text, offered)
    if seat.missed_turns >= turns.MISSED_TURNS_LIMIT:
        text = tr(
            "You missed three turns at Bendomino in {channel}, so a computer has your seat. You will be placed last unless you take it back.",
            channel=channel,
        )
        if is_unplaced:
            text = tr(
                "You missed three turns at Bendomino, so a computer has your seat. You will be placed last unless you take it back."
            )
        yield Wanted(PostKind.MISSED, at, seat.missed_turns, text, (come_back_button(tr, info.id),))
    elif (
        wants_alerts
        and seat.missed_turns
        and seat.is_present
        and info.pace is Pace.SLOW
        and info.venue.delivery.hands_by_dm
    ):
        text = tr(
            "Your time ran out at Bendomino in {channel}, so I moved for you. Three missed turns in a row cost your seat.",
            channel=channel,
        )
        if is_unplaced:
            text = tr(
                "Your time ran out at Bendomino, so I moved for you. Three missed turns in a row cost your seat."
            )
        yield Wanted(PostKind.MISSED, at, seat.missed_turns, text, (off,))
    request, answers = stop_request(tr, info)
    if request and seat.is_present and not seat.wants_stop:
        where = "Bendomino" if is_unplaced else tr("Bendomino in {channel}", channel=channel)
        yield Wanted(
            PostKind.STOP_REQUEST,
            at,
            0,
            Text(f"{where}: {request}"),
            tuple(answers),
            table.position,
        )
