"""An offer's one message. It is a notice, so that a phone's notification has words to show."""

from collections.abc import Iterable

from discord import ButtonStyle

from bot.chat.incoming.buttons import ButtonVerb
from bot.chat.outgoing.cards import Button, Notice
from bot.features.offers.offer import Answer, Offer, State
from bot.i18n.translator import Text, Translator, translatable
from bot.storage.models import TableInfo
from bot.wording.shared_buttons import my_hand_button
from bot.wording.terms import terms_text
from bot.wording.text import channel_mention, dotted, lines, seat_names, time_until

ACCEPT = ButtonVerb[int]("accept")
DECLINE = ButtonVerb[int]("decline")
WITHDRAW = ButtonVerb[int]("withdraw")
TELL_ME = ButtonVerb[bool]("tell-me")

_CLOSED_CHALLENGE = translatable(
    {
        State.DECLINED: "-# The challenge from {name} was declined.",
        State.WITHDRAWN: "-# The challenge from {name} was withdrawn.",
        State.LAPSED: "-# The challenge from {name} has expired.",
    }
)
_CLOSED_REMATCH = translatable(
    {
        State.DECLINED: "-# The rematch that {name} offered was declined.",
        State.WITHDRAWN: "-# The rematch that {name} offered was withdrawn.",
        State.LAPSED: "-# The rematch that {name} offered has expired.",
    }
)


def offer_notice(tr: Translator, offer: Offer) -> Notice:
    (name,) = seat_names(tr, [offer.sender])
    if offer.state is not State.OPEN:
        closed = _CLOSED_REMATCH if offer.rematch_of else _CLOSED_CHALLENGE
        return Notice(tr(closed[offer.state], name=name))
    if offer.is_wait:
        text = lines(
            tr("**{name}** wants a game of Bendomino, dominoes with curved tiles.", name=name),
            terms_line(tr, offer),
        )
        buttons = accept_button(tr, offer), tell_me_button(tr), withdraw_button(tr, offer)
        return Notice(Text(text), buttons)
    asked = mentions(tr, offer.awaited)
    agreed = [seat for seat, answer in offer.parties if seat.is_person and answer is Answer.YES]
    text = lines(
        tr("{asked}: **{name}** offers a rematch at Bendomino.", asked=asked, name=name)
        if offer.rematch_of
        else tr(
            "{asked}: **{name}** challenges you to Bendomino, dominoes with curved tiles.",
            asked=asked,
            name=name,
        ),
        tr("Accepted so far: {names}", names=tr.listed(seat_names(tr, agreed))) if agreed else None,
        terms_line(tr, offer),
    )
    return Notice(Text(text), (*answer_buttons(tr, offer), withdraw_button(tr, offer)))


def started_notice(tr: Translator, offer: Offer, info: TableInfo) -> Notice | None:
    """None where the match's table has taken the offer's place."""
    names = tr.listed(seat_names(tr, info.people))
    # A guest has no DMs to play in, so there each match has a table, even in a taken chat.
    if info.venue.delivery.hands_by_dm and not info.has_table:
        text = tr("-# This channel is taken, so {names} are playing in private.", names=names)
        return Notice(text, (my_hand_button(tr, info.id),))
    if info.venue != offer.venue:
        thread = channel_mention(info.venue.channel_id)
        return Notice(tr("{names} are playing Bendomino in {thread}.", names=names, thread=thread))
    return None


def terms_line(tr: Translator, offer: Offer) -> str:
    expiry = tr("expires {when}", when=time_until(offer.until))
    return "-# " + dotted(terms_text(tr, offer.info), expiry)


def answer_buttons(tr: Translator, offer: Offer) -> list[Button]:
    return [accept_button(tr, offer), DECLINE.button(tr("Decline"), offer.id)]


def accept_button(tr: Translator, offer: Offer) -> Button:
    return ACCEPT.button(tr("Accept"), offer.id, style=ButtonStyle.success)


def tell_me_button(tr: Translator) -> Button:
    return TELL_ME.button(tr("Tell me next time"), True)


def withdraw_button(tr: Translator, offer: Offer) -> Button:
    return WITHDRAW.button(tr("Withdraw"), offer.id)


def mentions(tr: Translator, user_ids: Iterable[int]) -> str:
    return tr.listed(f"<@{user_id}>" for user_id in user_ids)
