"""The public table. It is made from a TableView, which holds no hidden tile."""

from discord import ButtonStyle

from bot.engine.views import PublicView
from bot.storage.models import Status, TableInfo
from bot.tables.views import TableView
from bot.ui import scenes
from bot.ui.cards import describe, endings
from bot.ui.cards.blocks import Button, Card, Picture, button, rows
from bot.ui.cards.lobby import lobby_card
from bot.ui.cards.stopping import stop_request
from bot.ui.ids import Verb
from bot.ui.text import counted, lines, seat_names
from bot.ui.words import labels
from bot.ui.words import match as words
from renderer.pictures import draw_table


def table_card(view: TableView, ratings: endings.RatingChanges) -> Card:
    if view.info.status is Status.LOBBY:
        return lobby_card(view.info)
    if view.public is None or view.on_turn is None:
        return (*endings.closed_card(view, ratings), *rows(closing_buttons(view)))
    return _playing_card(view, view.public, view.on_turn)


def closing_buttons(view: TableView) -> list[Button]:
    match_id = view.info.id
    rematch = button(labels.REMATCH, Verb.REMATCH, match_id, style=ButtonStyle.primary)
    if view.result:
        return [rematch, button(labels.REPLAY, Verb.REPLAY, match_id)]
    return [rematch] if view.public else []


def seat_lines(info: TableInfo, public: PublicView) -> list[str]:
    text = []
    for at, name in enumerate(seat_names(info.seats)):
        seat = words.SEAT.format(
            mark=labels.SEAT_MARKS[at],
            number=at + 1,
            name=name,
            points=counted(words.POINTS, public.scores[at]),
            tiles=counted(words.TILES, public.hand_sizes[at]),
        )
        if info.rules.teams:
            seat = words.LOBBY_TEAM.format(seat=seat, team=info.rules.team_of(at)[0] + 1)
        text.append(words.SEAT_AWAY.format(seat=seat) if info.seats[at].away else seat)
    return text


def stock_text(public: PublicView) -> str:
    return words.STOCK.format(tiles=counted(words.TILES, public.stock_size))


def come_back_button(match_id: int) -> Button:
    return button(labels.COME_BACK, Verb.COME_BACK, match_id, style=ButtonStyle.success)


def my_hand_button(match_id: int) -> Button:
    return button(labels.MY_HAND, Verb.HAND, match_id, style=ButtonStyle.primary)


def _playing_card(view: TableView, public: PublicView, on_turn: int) -> Card:
    info, players = view.info, len(public.scores)
    names = seat_names(info.seats)
    moves = [describe.opening_text(public, names)]
    moves += [describe.turn_text(turn, names) for turn in view.turns]
    turn = (words.TURN_OF if info.seats[on_turn].is_present else words.THINKING).format(
        mark=labels.SEAT_MARKS[on_turn], name=names[on_turn], deadline=int(view.deadline)
    )
    # The last round stays up until everyone has had a turn in the new one.
    is_fresh = len(view.turns) < players
    stop_text, stop_buttons = stop_request(info)
    buttons = [my_hand_button(info.id), button(labels.RULES, Verb.RULES), *stop_buttons]
    if view.finished and not is_fresh:
        buttons.append(button(labels.LAST_ROUND, Verb.LAST_ROUND, info.id))
    if any(seat.away and not seat.is_forgotten for seat in info.seats):
        buttons.append(come_back_button(info.id))
    return (
        *(endings.round_card(info, view.finished[-1]) if view.finished and is_fresh else ()),
        lines(
            words.TITLE.format(round=public.round_number),
            f"-# {describe.rules_text(info)} · {stock_text(public)}",
            *seat_lines(info, public),
        ),
        Picture(
            f"match-{info.id}-table.png",
            describe.board_alt(public, view.turns),
            draw_table,
            (scenes.table(public),),
        ),
        lines(
            *(f"-# {move}" for move in moves[-players:]),
            turn,
            words.WHERE_TO_PLAY if is_fresh and not view.finished else None,
            stop_text,
        ),
        *rows(buttons),
    )
