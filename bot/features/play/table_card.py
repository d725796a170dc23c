"""The public table. It is made from a TableView, which holds no hidden tile."""

from bot.chat.outgoing.cards import Card, Picture, rows
from bot.features.play.closed_card import closed_card, closing_buttons
from bot.features.play.leaving import come_back_button
from bot.features.play.looking import Looking
from bot.i18n.translator import Translator
from bot.storage.models import TableInfo
from bot.tables.views import TableView
from bot.wording import describe, endings, scenes
from bot.wording.hands import seat_lines, stock_text
from bot.wording.shared_buttons import RULES, my_hand_button, stop_request
from bot.wording.terms import rules_text
from bot.wording.text import (
    SEAT_MARKS,
    dotted,
    lines,
    seat_names,
    time_until,
)
from renderer.pictures import draw_table


def table_card(tr: Translator, view: TableView, ratings: endings.RatingChanges) -> Card:
    info, public, on_turn = view.info, view.public, view.on_turn
    if public is None or on_turn is None:
        return (*closed_card(tr, view, ratings), *rows(closing_buttons(tr, view)))
    names = seat_names(tr, info.seats)
    moves = [describe.opening_text(tr, public, names)]
    moves += [describe.turn_text(tr, turn, names) for turn in view.turns[-len(names) :]]
    name, when = names[on_turn], time_until(view.deadline)
    thinker = describe.stand_in(tr, name) if info.seats[on_turn].away else name
    turn = tr("**{name}** is thinking…", name=thinker)
    if info.is_practice and info.seats[on_turn].is_present:
        turn = tr("**{name}** to play.", name=name)
    elif info.seats[on_turn].is_present:
        turn = tr("**{name}** to play. Time is up {when}.", name=name, when=when)
    # The last round stays up until everyone has had a turn in the new one.
    is_fresh = len(view.turns) < len(names)
    stop_text, stop_buttons = stop_request(tr, info)
    buttons = [my_hand_button(tr, info.id), RULES.button(tr("Rules"), info.id), *stop_buttons]
    if view.finished and not is_fresh:
        buttons.append(Looking.last_round.button(tr("Last round"), info.id))
    if any(seat.away and not (seat.is_forgotten or seat.resigned) for seat in info.seats):
        buttons.append(come_back_button(tr, info.id))
    alt, is_first = (
        describe.board_alt(tr, public, view.turns),
        is_fresh and not (view.finished or info.in_contest),
    )
    ended = view.finished[-1] if view.finished and is_fresh else None
    scene = scenes.table(tr, public)
    return (
        *(endings.round_hands(tr, info, ended) if ended else ()),
        lines(
            tr("### Bendomino · round {round}", round=public.round_number),
            f"-# {dotted(rules_text(tr, info), stock_text(tr, public))}",
            *seat_lines(tr, info, public),
        ),
        Picture(f"match-{info.id}-table.png", alt, draw_table, scene, tr=tr, is_fleeting=True),
        lines(
            endings.round_result(tr, info, ended) if ended else None,
            *(f"-# {move}" for move in moves[-len(names) :]),
            f"{SEAT_MARKS[on_turn]} {turn}",
            _where_to_play(tr, info) if is_first else None,
            last_deal_text(tr, info),
            stop_text,
        ),
        *rows(buttons),
    )


def _where_to_play(tr: Translator, info: TableInfo) -> str:
    if not info.venue.delivery.hands_by_dm:
        return tr("-# Tap **My hand** to play. Only you can see your tiles.")
    return tr("-# Play from your DMs, or tap **My hand**.")


def last_deal_text(tr: Translator, info: TableInfo) -> str | None:
    if not info.is_last_deal:
        return None
    return tr(
        "⏰ **Time is up: whoever leads after this deal wins.** Level scores get one more deal."
    )
