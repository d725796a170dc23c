"""One player's private panel, made from a HandView, which holds no other player's tile."""

from discord import ButtonStyle

from bot.engine.moves import Action, Lay, Move
from bot.features.play.closed_card import closed_card, closing_buttons
from bot.features.play.hints import Hints
from bot.features.play.leaving import come_back_button
from bot.features.play.looking import Looking
from bot.features.play.moving import Moving
from bot.features.play.table_card import seat_lines, stock_text
from bot.i18n.translator import Translator
from bot.storage.models import TableInfo
from bot.tables.views import HandView, TableView
from bot.ui import describe, endings, scenes
from bot.ui.cards import Button, Card, Picture, rows
from bot.ui.shared_buttons import RULES, SIDE_STYLES, stop_request
from bot.ui.terms import rules_text
from bot.ui.text import SEAT_MARKS, channel_mention, dotted, lines, seat_names, time_until
from renderer.pictures import draw_hand

_TURNS_LISTED = 8


def hand_card(
    tr: Translator, view: HandView, ratings: endings.RatingChanges, *, text_mode: bool
) -> Card:
    info, finished, on_turn = view.table.info, view.table.finished, view.table.on_turn
    if on_turn is None:
        buttons = closing_buttons(tr, view.table) if info.venue.in_dm else _link(tr, info)
        closed = closed_card(tr, view.table, ratings, text_mode=text_mode)
        return (_heading(tr, view), *closed, *rows(buttons))
    is_away = info.seats[view.seat.seat].away
    moves = () if is_away else view.seat.legal
    # The last round stays up until this player has moved in the new one.
    shows_round = bool(finished) and view.last_choice is None and not is_away
    stop_text, stop_buttons = stop_request(tr, info)
    alt = describe.board_alt(tr, view.seat.public, view.table.turns)
    tiles = describe.hand_text(tr, view.seat.hand)
    scene = scenes.hand(tr, view.seat, view.kept_tile)
    picture = Picture(f"match-{info.id}-hand.png", f"{alt} {tiles}.", draw_hand, scene, tr=tr)
    chain, playable = view.seat.public.chain, view.seat.playable_tiles if moves else ()
    notes = describe.lay_notes(tr, chain, playable) if text_mode else []
    notes += describe.misfit_notes(tr, chain, playable)
    others = _other_buttons(tr, view, offers_round=bool(finished) and not shows_round)
    return (
        *(endings.round_card(tr, info, finished[-1], text_mode=text_mode) if shows_round else ()),
        lines(_heading(tr, view), *_seats(tr, view, text_mode=text_mode), *_recent(tr, view)),
        alt if text_mode else picture,
        lines(stop_text, tiles if text_mode else f"-# {tiles}", *notes, _status(tr, view, on_turn)),
        *rows(_move_button(tr, view.table, move, only=len(moves) == 1) for move in moves),
        *rows(stop_buttons + others),
    )


def _heading(tr: Translator, view: HandView) -> str:
    info, number = view.table.info, tr("round {round}", round=view.seat.public.round_number)
    where = tr("Bendomino in {channel}", channel=channel_mention(info.venue.channel_id))
    return "-# " + dotted("Bendomino" if info.venue.in_dm else where, number, rules_text(tr, info))


def _seats(tr: Translator, view: HandView, *, text_mode: bool) -> list[str]:
    info, public, own = view.table.info, view.seat.public, view.seat.seat
    if text_mode:
        seats = seat_lines(tr, info, public)
        seats[own] = tr("{seat} (you)", seat=seats[own])
        return [*seats, stock_text(tr, public)]
    # The picture has the figures; a phone has room only for whose they are.
    legend = [
        f"{SEAT_MARKS[at]} {at + 1} {name}" for at, name in enumerate(seat_names(tr, info.seats))
    ]
    legend[own] = tr("{mark} {number} You", mark=SEAT_MARKS[own], number=own + 1)
    return [f"-# {dotted(*legend)}"]


def _status(tr: Translator, view: HandView, on_turn: int) -> str:
    seats, drawn, when = view.table.info.seats, view.seat.drawn, time_until(view.table.deadline)
    if seats[view.seat.seat].away:
        return tr(
            "**A computer is playing your seat.** You will be placed last unless you take it back."
        )
    if on_turn != view.seat.seat:
        return tr("**Waiting for {name}**", name=seat_names(tr, seats)[on_turn])
    prompt = tr("**Your turn: tap a move.**")
    if drawn:
        prompt = tr("**Your turn: you drew {tile}. Lay it, or pass.**", tile=drawn)
    elif view.seat.legal == (Action.DRAW,):
        prompt = tr("**Your turn: no tile can be laid, so tap Draw.**")
    return " ".join([prompt, tr("Time is up {when}.", when=when)])


def _recent(tr: Translator, view: HandView) -> list[str]:
    """What has happened since this player last chose a move, that move included."""
    own, turns, kept = view.seat.seat, view.table.turns, view.kept_tile
    names = seat_names(tr, view.table.info.seats)
    latest = max((at for at, turn in enumerate(turns) if turn.seat == own), default=None)
    text = [describe.opening_text(tr, view.seat.public, names, own)]
    for at, turn in enumerate(turns):
        forced = at in view.forced_passes and not turn.timed_out
        shows_tile = turn.passed and kept and at == latest and not turn.timed_out
        if shows_tile and forced:
            text.append(
                tr("You drew {tile}, which could not be laid, so I passed for you.", tile=kept)
            )
        elif shows_tile:
            text.append(tr("You drew {tile} and passed.", tile=kept))
        elif forced and turn.drew:
            text.append(tr("You drew a tile that could not be laid, so I passed for you."))
        elif forced:
            text.append(tr("You had no move and the stock is empty, so I passed for you."))
        else:
            text.append(describe.turn_text(tr, turn, names, own))
    # In the middle of a turn, the moves that led up to it still matter.
    if view.seat.drawn:
        return text[:-1][-(len(names) - 1) :]
    start = 0 if view.last_choice is None else view.last_choice + 1
    return text[start:][-_TURNS_LISTED:]


def _move_button(tr: Translator, view: TableView, move: Move, *, only: bool) -> Button:
    style = ButtonStyle.primary if only else ButtonStyle.secondary
    if isinstance(move, Lay):
        style = SIDE_STYLES[move.side]
    label = describe.move_label(tr, move)
    return Moving.tap_move.button(label, view.info.id, view.position, move, style=style)


def _other_buttons(tr: Translator, view: HandView, *, offers_round: bool) -> list[Button]:
    info = view.table.info
    buttons = []
    if info.seats[view.seat.seat].away:
        buttons.append(come_back_button(tr, info.id))
    elif not view.seat.legal:
        # An ephemeral panel stops updating after 15 minutes, and a tap revives it.
        buttons.append(Looking.refresh.button(tr("Refresh"), info.id))
    elif info.is_solo:
        buttons.append(Hints.hint.button(tr("Hint"), info.id, view.table.position))
    if offers_round:
        buttons.append(Looking.last_round.button(tr("Last round"), info.id))
    return [*buttons, RULES.button(tr("Rules"), info.id), *_link(tr, info)]


def _link(tr: Translator, info: TableInfo) -> list[Button]:
    url = f"https://discord.com/channels/{info.venue.scope_id}/{info.venue.channel_id}"
    return [] if info.venue.in_dm else [Button(tr("Go to table"), url)]
