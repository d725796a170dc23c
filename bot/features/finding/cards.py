"""What someone who looks for an opponent sees, privately."""

from collections.abc import Sequence
from typing import Literal

from discord import ButtonStyle

from bot.chat.incoming.buttons import ButtonVerb
from bot.chat.outgoing.cards import Button, Card, rows
from bot.features.finding.queries import Wait
from bot.i18n.translator import Translator
from bot.storage.models import Pace, TableInfo
from bot.wording.shared_buttons import my_hand_button, table_link
from bot.wording.terms import PACES, rules_text
from bot.wording.text import channel_mention, dotted, lines, seat_names, time_until

WantedPace = Literal[Pace.BLITZ, Pace.LIVE, Pace.SLOW, "any"]

WAIT = ButtonVerb[WantedPace]("wait")
STOP_WAITING = ButtonVerb[()]("unwait")
MEANWHILE = ButtonVerb[()]("meanwhile")
PING_ROLE = ButtonVerb[()]("ping")


def pace_text(tr: Translator, pace: Pace | None) -> str:
    return tr(PACES[pace]) if pace else tr("Any pace")


def waiting_card(tr: Translator, wait: Wait, role_id: int | None) -> Card:
    text = lines(
        tr("**You are waiting for an opponent.** When one comes, I send you your hand."),
        "-# " + dotted(pace_text(tr, wait.pace), tr("expires {when}", when=time_until(wait.until))),
        tr("To find one sooner, you can ping {role}.", role=f"<@&{role_id}>") if role_id else None,
    )
    ping = [PING_ROLE.button(tr("Ping the role"))] if role_id else []
    return (text, *rows([_computer(tr), *ping, STOP_WAITING.button(tr("Stop waiting"))]))


def lobbies_card(tr: Translator, lobbies: Sequence[TableInfo], pace: Pace | None) -> Card:
    """Links, and no Join: Discord knows who may enter a channel."""
    listing, links = [], []
    for number, info in enumerate(lobbies, 1):
        seated = tr.plural("{count} player", "{count} players", len(info.seats))
        listing += [
            f"{number}\\. " + dotted(channel_mention(info.venue.channel_id), seated),
            "-# " + dotted(rules_text(tr, info), tr(PACES[info.pace])),
        ]
        label = tr("Table {number}", number=number)
        links += [link._replace(label=label) for link in table_link(tr, info)]
    heading = tr("**These lobbies have a free seat.** Go to one, and tap **Join**.")
    instead = WAIT.button(tr("Wait for an opponent instead"), pace or "any")
    return (lines(heading, *listing), *rows(links), *rows([instead]))


def lapsed_card(tr: Translator, wait: Wait) -> Card:
    again = WAIT.button(tr("Wait again"), wait.pace or "any")
    return (tr("Nobody came, so you are no longer waiting."), *rows([_computer(tr), again]))


def stopped_card(tr: Translator) -> Card:
    return (tr("You are no longer waiting."),)


def paired_card(tr: Translator, info: TableInfo) -> Card:
    _, name = seat_names(tr, info.seats)
    text = tr("**Your match against {name} has begun.**", name=name)
    return (text, *rows([my_hand_button(tr, info.id)]))


def _computer(tr: Translator) -> Button:
    return MEANWHILE.button(tr("Play the computer"), style=ButtonStyle.primary)
