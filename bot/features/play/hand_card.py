"""One player's private panel, made from a HandView, which holds no other player's tile."""

from discord import ButtonStyle

from bot.chat.outgoing.cards import Button, Card, Picture, rows
from bot.engine.moves import Action, Lay
from bot.features.play.closed_card import closed_card, closing_buttons
from bot.features.play.hints import aid_buttons
from bot.features.play.leaving import Leaving, come_back_button
from bot.features.play.looking import Looking
from bot.features.play.move_controls import move_controls
from bot.features.play.table_card import last_deal_text, seat_lines, stock_text
from bot.i18n.translator import Translator
from bot.tables.views import HandView, OwnTurn, Turn
from bot.wording import describe, endings, scenes
from bot.wording.counts import block_warning
from bot.wording.shared_buttons import RULES, stop_request, table_link
from bot.wording.terms import rules_text
from bot.wording.text import SEAT_MARKS, channel_mention, dotted, lines, seat_names, time_until
from renderer.pictures import draw_hand

_TURNS_LISTED = 5
# The opening tile is told as the turn before the first.
_OPENING = -1


def hand_card(
    tr: Translator, view: HandView, ratings: endings.RatingChanges, *, text_mode: bool
) -> Card:
    info, finished, on_turn = view.table.info, view.table.finished, view.table.on_turn
    if on_turn is None:
        closed = closed_card(tr, view.table, ratings, text_mode=text_mode)
        return (
            _heading(tr, view),
            *closed,
            *([_after_tournament_match(tr, view)] if info.in_contest else []),
            *rows(closing_buttons(tr, view.table) + table_link(tr, info)),
        )
    is_away = info.seats[view.seat.seat].away
    moves = () if is_away or view.is_drawing else view.seat.legal
    # The last round stays up until this player has moved in the new one.
    ended = finished[-1] if finished and view.last_choice is None and not is_away else None
    stop_text, stop_buttons = stop_request(tr, info)
    alt = describe.board_alt(tr, view.seat.public, view.table.turns)
    tiles = describe.hand_text(tr, view.seat.hand)
    scene = scenes.hand(tr, view.seat, view.kept_tile)
    picture = Picture(
        f"match-{info.id}-hand.png", f"{alt} {tiles}.", draw_hand, scene, tr=tr, is_fleeting=True
    )
    chain, playable = view.seat.public.chain, () if is_away else view.seat.playable_tiles
    notes = describe.lay_notes(tr, chain, playable) if text_mode else []
    notes += describe.misfit_notes(tr, chain, playable)
    others = _other_buttons(tr, view, offers_round=bool(finished) and not ended)
    return (
        *(endings.round_hands(tr, info, ended, text_mode=text_mode) if ended else ()),
        lines(_heading(tr, view), *_seats(tr, view, text_mode=text_mode)),
        alt if text_mode else picture,
        lines(
            endings.round_result(tr, info, ended) if ended else None,
            *(line if text_mode else f"-# {line}" for line in (*_recent(tr, view), tiles)),
            *notes,
            block_warning(tr, view.seat) if moves else None,
            stop_text,
            _status(tr, view, on_turn),
        ),
        *move_controls(tr, view.table, moves),
        *rows(stop_buttons),
        *rows(others),
    )


def _after_tournament_match(tr: Translator, view: HandView) -> str:
    """Or else a loser would go home in the middle of a Swiss, and a no-show wait in vain."""
    seat = view.table.info.seats[view.seat.seat]
    if seat.away and not seat.resigned:
        return tr("You are no longer in this tournament: join the next one.")
    return tr("If you have another match in this tournament, I will tell you when it is ready.")


def _heading(tr: Translator, view: HandView) -> str:
    info, number = view.table.info, tr("round {round}", round=view.seat.public.round_number)
    where: str = tr("Bendomino in {channel}", channel=channel_mention(info.venue.channel_id))
    if info.in_contest:
        where = dotted(tr("🏆 Tournament match"), where)
    return "-# " + dotted(
        where if info.venue.delivery.hands_by_dm else "Bendomino", number, rules_text(tr, info)
    )


def _seats(tr: Translator, view: HandView, *, text_mode: bool) -> list[str]:
    info, public, own = view.table.info, view.seat.public, view.seat.seat
    if text_mode:
        seats = seat_lines(tr, info, public)
        seats[own] = tr("{seat} (you)", seat=seats[own])
        return [*_with_partner(tr, view, seats), stock_text(tr, public)]
    # The picture has the figures; a phone has room only for whose they are.
    legend = [
        f"{SEAT_MARKS[at]} {at + 1} {name}" for at, name in enumerate(seat_names(tr, info.seats))
    ]
    legend[own] = tr("{mark} {number} You", mark=SEAT_MARKS[own], number=own + 1)
    return [f"-# {dotted(*_with_partner(tr, view, legend))}"]


def _with_partner(tr: Translator, view: HandView, seats: list[str]) -> list[str]:
    partners = set(view.table.info.rules.team_of(view.seat.seat)) - {view.seat.seat}
    return [
        tr("{seat} (your partner)", seat=s) if at in partners else s for at, s in enumerate(seats)
    ]


def _status(tr: Translator, view: HandView, on_turn: int) -> str:
    info, own = view.table.info, view.seat.seat
    if info.seats[own].resigned:
        return tr("**You resigned.** A computer is playing your seat for the others.")
    if info.seats[own].away:
        return tr(
            "**A computer is playing your seat.** You will be placed last unless you take it back."
        )
    claim = tr("**Your last opponent has left.** Claim the win, or play on against a computer.")
    return lines(
        last_deal_text(tr, info), claim if info.may_claim(own) else None, _prompt(tr, view, on_turn)
    )


def _prompt(tr: Translator, view: HandView, on_turn: int) -> str:
    info, drawn, legal = view.table.info, view.seat.drawn, view.seat.legal
    if on_turn != view.seat.seat:
        return tr("**Waiting for {name}**", name=seat_names(tr, info.seats)[on_turn])
    if view.is_drawing:
        return tr("**No tile can be laid, so I am drawing for you…**")
    prompt = tr("**Your turn: tap a move.**")
    if drawn and Action.PASS in legal:
        prompt = tr("**Your turn: you drew {tile}. Lay it, or pass.**", tile=drawn)
    elif drawn:
        prompt = tr("**Your turn: you drew {tile}, and must lay it.**", tile=drawn)
    elif legal == (Action.DRAW,):
        prompt = tr("**Your turn: no tile can be laid, so tap Draw.**")
    elif isinstance(legal[-1], Lay) and not info.rules.must_lay:
        prompt = tr("**Your turn: everyone has passed, so you must lay a tile.**")
    if info.is_practice:
        return prompt
    return " ".join([prompt, tr("Time is up {when}.", when=time_until(view.table.deadline))])


def _recent(tr: Translator, view: HandView) -> list[str]:
    """What has happened since this player last chose a move, that move included."""
    own, names = view.seat.seat, seat_names(tr, view.table.info.seats)

    def told(at: int) -> str:
        if at == _OPENING:
            return describe.opening_text(tr, view.seat.public, names, own)
        turn = view.table.turns[at]
        known = None if turn.timed_out else view.own_turns.get(at)
        text = known and _own_turn_text(tr, turn, known)
        return text or describe.turn_text(tr, turn, names, own)

    turns = range(_OPENING, len(view.table.turns))
    # In the middle of a turn, the moves that led up to it still matter.
    if view.seat.drawn:
        drew = turns[-1:] if view.own_turns[turns[-1]].drew_by_itself else ()
        return [told(at) for at in (*turns[:-1][-(len(names) - 1) :], *drew)]
    start = 0 if view.last_choice is None else view.last_choice + 1
    return [told(at) for at in turns[start:][-_TURNS_LISTED:]]


def _own_turn_text(tr: Translator, turn: Turn, known: OwnTurn) -> str | None:
    tile = known.drawn
    if known.drew_by_itself and known.passed_by_itself:
        return tr(
            "You could not lay, so I drew for you: {tile}, which could not be laid either.",
            tile=tile,
        )
    if known.drew_by_itself and not (turn.laid or turn.passed):
        return tr("You could not lay, so I drew for you: {tile}.", tile=tile)
    if known.passed_by_itself and tile:
        return tr("You drew {tile}, which could not be laid, so I passed for you.", tile=tile)
    if known.passed_by_itself:
        return tr("You had no move and the stock is empty, so I passed for you.")
    return tr("You drew {tile} and passed.", tile=tile) if turn.passed and tile else None


def _other_buttons(tr: Translator, view: HandView, *, offers_round: bool) -> list[Button]:
    info, own = view.table.info, view.seat.seat
    seat, buttons = info.seats[own], []
    if info.may_claim(own):
        buttons.append(
            Leaving.claim.button(tr("Claim the win"), info.id, style=ButtonStyle.success)
        )
    if seat.away:
        buttons += [] if seat.resigned else [come_back_button(tr, info.id)]
    elif view.is_drawing or not view.seat.legal:
        # An ephemeral panel stops updating after 15 minutes, and a tap revives it.
        buttons.append(Looking.refresh.button(tr("Refresh"), info.id))
    else:
        count, hint = aid_buttons(tr, info.id, view.table.position)
        buttons += [hint, count] if info.is_practice else [count]
    if offers_round:
        buttons.append(Looking.last_round.button(tr("Last round"), info.id))
    buttons.append(RULES.button(tr("Rules"), info.id))
    if seat.is_present and not info.may_claim(own):
        buttons.append(Leaving.offer_to_resign.button(tr("Resign"), info.id))
    return buttons + table_link(tr, info)
