"""One player's private panel, made from a HandView, which holds no other player's tile."""

from discord import ButtonStyle

from bot.engine.moves import Action, Lay, Move, Side
from bot.storage.models import TableInfo
from bot.tables.views import HandView, TableView
from bot.ui import scenes
from bot.ui.cards import describe, endings, table
from bot.ui.cards.blocks import Button, Card, Picture, button, link, rows
from bot.ui.cards.stopping import stop_request
from bot.ui.ids import Verb
from bot.ui.text import channel_mention, lines, seat_names
from bot.ui.words import labels
from bot.ui.words import match as words
from renderer.pictures import draw_hand

# The same colours as the ends have in pictures.
SIDE_STYLES = {Side.A: ButtonStyle.primary, Side.B: ButtonStyle.success}

_TURNS_LISTED = 8


def hand_card(view: HandView, ratings: endings.RatingChanges, *, text_mode: bool) -> Card:
    info, finished, on_turn = view.table.info, view.table.finished, view.table.on_turn
    if on_turn is None:
        buttons = table.closing_buttons(view.table) if info.venue.in_dm else _link(info)
        closed = endings.closed_card(view.table, ratings, text_mode=text_mode)
        return (_heading(view), *closed, *rows(buttons))
    is_away = info.seats[view.seat.seat].away
    moves = () if is_away else view.seat.legal
    # The last round stays up until this player has moved in the new one.
    shows_round = bool(finished) and view.last_choice is None and not is_away
    stop_text, stop_buttons = stop_request(info)
    alt = describe.board_alt(view.seat.public, view.table.turns)
    tiles = describe.hand_text(view.seat.hand)
    scene = scenes.hand(view.seat, view.kept_tile)
    picture = Picture(f"match-{info.id}-hand.png", f"{alt} {tiles}.", draw_hand, (scene,))
    chain, playable = view.seat.public.chain, view.seat.playable_tiles if moves else ()
    notes = describe.lay_notes(chain, playable) if text_mode else []
    notes += describe.misfit_notes(chain, playable)
    return (
        *(endings.round_card(info, finished[-1], text_mode=text_mode) if shows_round else ()),
        lines(_heading(view), *_seats(view, text_mode=text_mode), *_recent(view)),
        alt if text_mode else picture,
        lines(stop_text, tiles if text_mode else f"-# {tiles}", *notes, _status(view, on_turn)),
        *rows(_move_button(view.table, move, only=len(moves) == 1) for move in moves),
        *rows(stop_buttons + _other_buttons(view, offers_round=bool(finished) and not shows_round)),
    )


def table_url(info: TableInfo) -> str:
    return f"https://discord.com/channels/{info.venue.scope_id}/{info.venue.channel_id}"


def move_label(move: Move) -> str:
    return str(move) if isinstance(move, Lay) else labels.ACTIONS[move]


def _heading(view: HandView) -> str:
    info = view.table.info
    return (words.HAND_IN_DM if info.venue.in_dm else words.HAND_AT).format(
        channel=channel_mention(info.venue.channel_id),
        round=view.seat.public.round_number,
        rules=describe.rules_text(info),
    )


def _seats(view: HandView, *, text_mode: bool) -> list[str]:
    info, public = view.table.info, view.seat.public
    if text_mode:
        seats = table.seat_lines(info, public)
        seats[view.seat.seat] = words.YOUR_SEAT.format(seat=seats[view.seat.seat])
        return [*seats, table.stock_text(public)]
    # The picture has the figures; a phone has room only for whose they are.
    names = seat_names(info.seats)
    names[view.seat.seat] = words.YOU
    legend = (f"{labels.SEAT_MARKS[at]} {at + 1} {name}" for at, name in enumerate(names))
    return [f"-# {' · '.join(legend)}"]


def _status(view: HandView, on_turn: int) -> str:
    seats = view.table.info.seats
    if seats[view.seat.seat].away:
        return words.YOU_ARE_AWAY
    if on_turn == view.seat.seat:
        return _prompt(view).format(tile=view.seat.drawn, deadline=int(view.table.deadline))
    return words.WAITING_FOR.format(name=seat_names(seats)[on_turn])


def _recent(view: HandView) -> list[str]:
    """What has happened since this player last chose a move, that move included."""
    own, turns = view.seat.seat, view.table.turns
    names = seat_names(view.table.info.seats)
    names[own] = words.YOU
    own_turns = [at for at, turn in enumerate(turns) if turn.seat == own]
    text = [describe.opening_text(view.seat.public, names)]
    for at, turn in enumerate(turns):
        forced = at in view.forced_passes and not turn.timed_out
        if turn.passed and view.kept_tile and at == own_turns[-1] and not turn.timed_out:
            form = words.YOU_HAD_TO_KEEP if forced else words.YOU_KEPT
            text.append(form.format(tile=view.kept_tile))
        elif forced:
            text.append(words.YOU_DREW_AND_HAD_TO_PASS if turn.drew else words.YOU_HAD_TO_PASS)
        else:
            text.append(describe.turn_text(turn, names))
    # In the middle of a turn, the moves that led up to it still matter.
    if view.seat.drawn:
        return text[:-1][-(len(names) - 1) :]
    start = 0 if view.last_choice is None else view.last_choice + 1
    return text[start:][-_TURNS_LISTED:]


def _prompt(view: HandView) -> str:
    if view.seat.drawn:
        return words.PICK_DRAWN
    return words.MUST_DRAW if view.seat.legal == (Action.DRAW,) else words.PICK_MOVE


def _move_button(view: TableView, move: Move, *, only: bool) -> Button:
    style = ButtonStyle.primary if only else ButtonStyle.secondary
    if isinstance(move, Lay):
        style = SIDE_STYLES[move.side]
    return button(move_label(move), Verb.MOVE, view.info.id, view.position, move, style=style)


def _other_buttons(view: HandView, *, offers_round: bool) -> list[Button]:
    info = view.table.info
    buttons = []
    if info.seats[view.seat.seat].away:
        buttons.append(table.come_back_button(info.id))
    elif not view.seat.legal:
        # An ephemeral panel stops updating after 15 minutes, and a tap revives it.
        buttons.append(button(labels.REFRESH, Verb.REFRESH, info.id))
    elif info.is_solo:
        buttons.append(button(labels.HINT, Verb.HINT, info.id, view.table.position))
    if offers_round:
        buttons.append(button(labels.LAST_ROUND, Verb.LAST_ROUND, info.id))
    return [*buttons, button(labels.RULES, Verb.RULES), *_link(info)]


def _link(info: TableInfo) -> list[Button]:
    return [] if info.venue.in_dm else [link(labels.GO_TO_TABLE, table_url(info))]
