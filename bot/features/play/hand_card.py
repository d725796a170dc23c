"""One player's private panel, made from a HandView, which holds no other player's tile."""

from discord import ButtonStyle

from bot.chat.events import ContestWords
from bot.chat.outgoing.cards import Button, Card, rows
from bot.features.play.closed_card import closed_card, closing_buttons
from bot.features.play.hints import aid_buttons
from bot.features.play.leaving import Leaving, come_back_button
from bot.features.play.looking import Looking
from bot.features.play.moving import Moving
from bot.features.play.table_card import last_deal_text
from bot.i18n.translator import Translator
from bot.storage.models import Stakes
from bot.tables.views import HandView
from bot.wording import endings, recent
from bot.wording.hands import hand_at_rest, hand_in_play, offered_moves, shown_round, turn_prompt
from bot.wording.move_controls import move_controls
from bot.wording.shared_buttons import RULES, stop_request, table_link
from bot.wording.terms import rules_text
from bot.wording.text import channel_mention, dotted, lines


def hand_card(
    tr: Translator,
    view: HandView,
    ratings: endings.RatingChanges,
    *,
    text_mode: bool,
    contest: ContestWords | None = None,
    may_rest: bool = False,
) -> Card:
    info, finished, on_turn = view.table.info, view.table.finished, view.table.on_turn
    onward = list(contest.buttons) if contest else table_link(tr, info)
    if on_turn is None:
        closed = closed_card(tr, view.table, ratings, text_mode=text_mode)
        return (
            lines(_heading(tr, view, contest), *recent.last_round(tr, view)),
            *closed,
            *([contest.what_next] if contest and contest.what_next else []),
            *rows(closing_buttons(tr, view.table) + onward),
        )
    stop_text, stop_buttons = stop_request(tr, info)
    # Against computers alone the turn is back within seconds.
    is_waiting = on_turn != view.seat.seat and not info.is_practice
    rests = may_rest and is_waiting and info.seats[view.seat.seat].is_present
    closing = lines(stop_text, _status(tr, view, None if rests else on_turn))
    offers_round = bool(finished) and not shown_round(view)
    others = _other_buttons(tr, view, offers_round=offers_round, rests=rests)
    hand = hand_at_rest if rests else hand_in_play
    return (
        *hand(tr, view, _heading(tr, view, contest), closing, text_mode=text_mode),
        *move_controls(
            tr,
            offered_moves(view),
            lambda label, move: Moving.tap_move.button(label, info.id, view.table.position, move),
            lambda options, side: Moving.pick_move.menu(
                options, info.id, view.table.position, str(side)
            ),
        ),
        *rows(stop_buttons),
        *rows(others + onward),
    )


def _heading(tr: Translator, view: HandView, contest: ContestWords | None) -> str:
    info, count = view.table.info, view.seat.public.round_number
    where: str = tr("Bendomino in {channel}", channel=channel_mention(info.venue.channel_id))
    where = where if info.venue.delivery.hands_by_dm else "Bendomino"
    where = where if info.venue.delivery.has_channel else dotted("Bendomino", tr("Everywhere"))
    number = tr("round {round}", round=count)
    if contest:
        number = tr("round {round} of this match", round=count)
    return lines(contest and contest.heading, "-# " + dotted(where, number, rules_text(tr, info)))


def _status(tr: Translator, view: HandView, on_turn: int | None) -> str:
    """A hand at rest does not say who is `on_turn`."""
    info, own = view.table.info, view.seat.seat
    if info.seats[own].resigned:
        return tr("**You resigned.** A computer is playing your seat for the others.")
    if info.seats[own].away:
        return tr(
            "**A computer is playing your seat.** You will be placed last unless you take it back."
        )
    claim = tr("**Your last opponent has left.** Claim the win, or play on against a computer.")
    return lines(
        last_deal_text(tr, info),
        claim if info.may_claim(own) else None,
        tr("**Waiting for your turn**") if on_turn is None else turn_prompt(tr, view, on_turn),
        tr("-# A hint takes this match off the leaderboards.") if _is_first_hint(view) else None,
    )


def _is_first_hint(view: HandView) -> bool:
    """Said once a round, so that the hand stays short."""
    info = view.table.info
    is_offered = info.is_practice and bool(offered_moves(view))
    return is_offered and info.stakes is not Stakes.HINTED and view.story.last_choice is None


def _other_buttons(
    tr: Translator, view: HandView, *, offers_round: bool, rests: bool
) -> list[Button]:
    info, own = view.table.info, view.seat.seat
    seat, buttons = info.seats[own], []
    if info.may_claim(own):
        buttons.append(
            Leaving.claim.button(tr("Claim the win"), info.id, style=ButtonStyle.success)
        )
    if seat.away:
        buttons += [] if seat.resigned else [come_back_button(tr, info.id)]
    elif rests:
        buttons.append(Looking.show_board.button(tr("Show the board"), info.id))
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
    return buttons
