"""What someone who looks for an opponent sees, privately."""

from collections.abc import Sequence
from typing import Literal

from discord import ButtonStyle

from bot.chat.incoming.buttons import ButtonVerb
from bot.chat.outgoing.cards import Button, Card, Section, rows
from bot.features.offers.notice import accept_button, tell_me_button, terms_line, withdraw_button
from bot.features.offers.offer import Offer
from bot.i18n.translator import Translator, translatable
from bot.storage.models import Pace, TableInfo
from bot.wording.shared_buttons import PLAY_EVERYWHERE, table_link
from bot.wording.terms import terms_text
from bot.wording.text import channel_mention, dotted, lines, players_text, seat_names

WantedPace = Literal[Pace.BLITZ, Pace.LIVE, Pace.SLOW, "any"]

WAIT = ButtonVerb[WantedPace]("wait")
WAIT_EVERYWHERE = ButtonVerb[Pace]("wait-everywhere")
STOP_WAITING = ButtonVerb[()]("unwait")
MEANWHILE = ButtonVerb[()]("meanwhile")
PING_ROLE = ButtonVerb[()]("ping")

PACE_NAMES = translatable({Pace.BLITZ: "Blitz", Pace.LIVE: "Live", Pace.SLOW: "Slow"})


def waiting(tr: Translator, wait: Offer, role_id: int | None, *, is_far_offered: bool) -> Card:
    text = lines(
        tr("**You are waiting for an opponent.** When one comes, I send you your hand."),
        terms_line(tr, wait),
        tr("To find one sooner, you can ping {role}.", role=f"<@&{role_id}>") if role_id else None,
    )
    sooner = [PING_ROLE.button(tr("Ping the role"))] if role_id else []
    sooner += [PLAY_EVERYWHERE.button(tr("Look everywhere"))] * is_far_offered
    return (text, *rows([_computer(tr), *sooner, STOP_WAITING.button(tr("Stop waiting"))]))


def waiting_everywhere(tr: Translator, wait: Offer) -> Card:
    text = tr("**You are waiting for an opponent from anywhere.** Your hand will arrive here.")
    return (lines(text, terms_line(tr, wait)), *rows([_computer(tr), withdraw_button(tr, wait)]))


def nobody_came(tr: Translator, wait: Offer) -> Card:
    again = (
        [WAIT.button(tr("Wait again"), wait.pace), tell_me_button(tr)]
        if wait.venue.delivery.has_channel
        else [WAIT_EVERYWHERE.button(tr("Wait again"), wait.pace)]
    )
    return (tr("Nobody came, so you are no longer waiting."), *rows([_computer(tr), *again]))


def choices(
    tr: Translator, others: Sequence[Offer], lobbies: Sequence[TableInfo], own: Sequence[Offer]
) -> Card:
    """Each with its terms and its length, so that no tap commits anyone to more than they know."""
    found = [
        Section(lines(wants_game(tr, wait), terms_line(tr, wait)), accept_button(tr, wait))
        for wait in others
    ]
    for info in lobbies:
        where = dotted(channel_mention(info.venue.channel_id), players_text(tr, len(info.seats)))
        text = lines(tr("**A lobby has a free seat:** {where}", where=where), _terms(tr, info))
        found += [Section(text, link) for link in table_link(tr, info)]
    return (
        *found,
        *(
            Section(
                lines(tr("**Wait for an opponent**"), _terms(tr, wait.info)),
                WAIT.button(tr(PACE_NAMES[wait.pace]), wait.pace, style=ButtonStyle.primary),
            )
            for wait in own
        ),
    )


def wants_game(tr: Translator, offer: Offer) -> str:
    return tr("**{name}** wants a game.", name=seat_names(tr, [offer.sender])[0])


def _terms(tr: Translator, info: TableInfo) -> str:
    return f"-# {terms_text(tr, info)}"


def _computer(tr: Translator) -> Button:
    return MEANWHILE.button(tr("Play the computer"), style=ButtonStyle.primary)
