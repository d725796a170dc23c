"""One of each kind of message, from a match that is played in memory and stored nowhere."""

import json
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import discord

from bot.chat.outgoing.cards import (
    Card,
    Container,
    Download,
    Notice,
    Picker,
    Picture,
    Section,
    rows,
)
from bot.computer.levels import plain_move
from bot.engine.record import to_record
from bot.engine.rules import Rules
from bot.engine.views import seat_view
from bot.features.lobby.card import lobby_card
from bot.features.play.hand_card import hand_card
from bot.features.play.notices import notices
from bot.features.play.table_card import table_card
from bot.i18n.translator import ENGLISH, Text
from bot.storage.models import Pace, Seat, Stakes, Status, TableInfo, Venue
from bot.tables import lobby, turns
from bot.tables.table import Table
from bot.tables.views import hand_view, table_view
from bot.wording import scenes
from bot.wording.shared_buttons import home_button, learn_button
from renderer.pictures import draw_replay

# No match has this id, so a running bot refuses any tap on its buttons.
_NO_MATCH = 0


class Specimen(NamedTuple):
    """Specimens of one `message` are a post and then its edits."""

    check: str
    message: str
    content: Card | Notice
    is_dm: bool = False


def specimens(venue: Venue, owner_id: int) -> Iterator[Specimen]:
    """In the order of a match. Only the owner is mentioned."""
    tr, now = ENGLISH, discord.utils.utcnow().timestamp()
    seats = (Seat(owner_id, "You"), Seat(1, "The doctor"))
    info = TableInfo(_NO_MATCH, venue, Rules(1), Pace.SLOW, seats, since=now)
    played = list(_played_out(Table(info)))
    own_turn = next(each for each in played if each.is_turn_of(owner_id))
    last = played[-1]
    alerted = own_turn.amended(alerted=True)
    (alert,) = notices(tr, alerted, 0, wants_alerts=True, must_alert=False)
    placeholder = (tr("One moment…"),)

    def table(position: Table) -> Card:
        return table_card(tr, table_view(position), {})

    def hand(position: Table, *, may_rest: bool = False) -> Card:
        return hand_card(tr, hand_view(position, 0), {}, text_mode=False, may_rest=may_rest)

    yield Specimen("post a placeholder", "table", placeholder)
    yield Specimen("edit it into a lobby, with menus", "table", lobby_card(tr, info, "Not rated"))
    yield Specimen("edit the lobby into a table with a picture", "table", table(own_turn))
    yield Specimen(
        "post a plain notice", "hand", Notice(Text("This is a test of Bendomino.")), True
    )
    yield Specimen("edit the notice into a hand with a picture", "hand", hand(own_turn), True)
    yield Specimen("post a turn's alert", "alert", Notice(alert.text, alert.buttons), True)
    mention = Notice(Text(f"<@{owner_id}> {alert.text}"), alert.buttons, ping=owner_id)
    yield Specimen("post an alert with a mention", "mention", mention)
    yield Specimen("edit that alert", "mention", Notice(Text("This is a test of Bendomino.")))
    yield Specimen("replace the table's picture", "table", table(played[-2]))
    yield Specimen("replace the hand's picture", "hand", hand(played[-2]), True)
    yield Specimen("edit the table into a result", "table", table(last))
    waiting = next(each for each in played if each.match and each.match.round.turn)
    yield Specimen("show the hand's tiles alone", "hand", hand(waiting, may_rest=True), True)
    yield Specimen("edit the hand into a result", "hand", hand(last), True)
    yield Specimen("post another placeholder", "solo", placeholder)
    yield Specimen("edit it straight into a table with a picture", "solo", table(own_turn))
    yield Specimen("post a table with a picture", "moved", table(own_turn))
    yield Specimen("post a hand with a picture", "new hand", hand(own_turn), True)
    yield Specimen("post an animation and a record file", "replay", _replay(last))
    section = Section("A section in a container", home_button(tr))
    yield Specimen("post a container", "home", (Container((section,)), *rows([learn_button(tr)])))
    channels = Picker("test:channel", Text("A channel"), (discord.ChannelType.text,))
    pickers = (channels, Picker("test:role", Text("A role")))
    yield Specimen("post menus of channels and of roles", "settings", pickers)


def _played_out(table: Table) -> Iterator[Table]:
    deals, table = Random(1), lobby.begin(table, lambda _: Stakes.CASUAL)
    while True:
        yield (table := turns.dealt(table, deals))
        if table.info.status is not Status.PLAYING:
            return
        match = table.running_match()
        mover = table.info.seats[match.round.turn].user_id or 0
        move = plain_move(seat_view(match, match.round.turn))
        table = turns.person_moves(table, mover, move, None)


def _replay(table: Table) -> Card:
    boards = scenes.replay(ENGLISH, table_view(table).finished[-1])
    record = json.dumps(to_record(table.match or table.running_match()))
    return (
        Picture("replay.gif", "A round, tile by tile", draw_replay, boards, is_slow=True),
        Download("bendomino-test.json", record.encode()),
    )
