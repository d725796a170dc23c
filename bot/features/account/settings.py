"""`/bendomino settings`: a person's preferences."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from bot.chat.incoming.commands import Command, Field
from bot.chat.incoming.language_option import language_choices, stored
from bot.chat.incoming.request import Request
from bot.chat.matches.message_sync import MessageSync
from bot.chat.outgoing.cards import Card, rows
from bot.cluster.peers import ROLL_CALL, Peers
from bot.i18n.catalogues import OWN_NAME
from bot.i18n.languages import Languages
from bot.i18n.translator import Translator, translatable
from bot.storage.matches import MatchStore
from bot.storage.people import PeopleStore, Preferences
from bot.tables import presence
from bot.tables.refusals import RefusedError
from bot.tables.registry import Registry
from bot.wording.shared_buttons import PREFER, SETTINGS, Setting
from bot.wording.text import lines

_TOPIC = "settings"
_TOGGLES: dict[Setting, tuple[str, str]] = translatable(
    {
        "alerts": ("Turn alerts on", "Turn alerts off"),
        "text_mode": ("Turn text mode on", "Turn text mode off"),
        "auto_draw": ("Draw for me", "Draw by hand"),
        "in_daily_post": ("Let them name me", "Leave my name out"),
        "challenges": ("Turn challenges on", "Turn challenges off"),
    }
)


@dataclass
class PersonalSettings:
    people: PeopleStore
    matches: MatchStore
    registry: Registry
    sync: MessageSync
    languages: Languages
    peers: Peers

    def __post_init__(self) -> None:
        self.peers.on(_TOPIC, self._apply_to_matches)

    @SETTINGS.handler
    @Command(
        "settings",
        "Your alerts, automatic draws, language, and text mode for screen readers",
        alerts=Field("Be notified when a table is waiting for you"),
        text_mode=Field("Describe the board in words instead of pictures"),
        language=Field("The language of your hand and of my answers to you", language_choices),
        auto_draw=Field("Let me draw for you when you cannot lay a tile"),
        in_daily_post=Field("Let a server's daily post name you"),
        challenges=Field("Let others challenge you"),
    )
    async def settings(
        self,
        request: Request,
        alerts: bool | None = None,
        text_mode: bool | None = None,
        language: str | None = None,
        auto_draw: bool | None = None,
        in_daily_post: bool | None = None,
        challenges: bool | None = None,
    ) -> None:
        if language:
            await self.people.prefer(request.user_id, "language", stored(language))
            request.tr = await self.languages.of_person(request.user_id)
        wanted: dict[Setting, bool | None] = {
            "alerts": alerts,
            "text_mode": text_mode,
            "auto_draw": auto_draw,
            "in_daily_post": in_daily_post,
            "challenges": challenges,
        }
        changes = {setting: on for setting, on in wanted.items() if on is not None}
        if auto_draw is not None:
            # Each seat has a copy of it, which only its own process can change.
            await self.peers.ask_all(ROLL_CALL)
        for setting, on in changes.items():
            await self.people.prefer(request.user_id, setting, on)
        await request.reply.update(
            _card(request.tr, await self.people.preferences(request.user_id))
        )
        if changes or language:
            self.peers.tell_all(_TOPIC, request.user_id, auto_draw)
            await self._apply_to_matches(request.user_id, auto_draw)

    @PREFER.handler
    async def prefer(self, request: Request, setting: Setting, on: bool) -> None:
        await self.settings(request, **{setting: on})

    async def _apply_to_matches(self, user_id: int, auto_draw: bool | None) -> None:
        for match_id in await self.matches.owned_open_for(user_id):
            with suppress(RefusedError):
                if auto_draw is not None:
                    step = partial(presence.choose_auto_draw, user_id=user_id, on=auto_draw)
                    await self.registry.change(match_id, step)
                await self.sync.redraw_hand(match_id, user_id)


def _card(tr: Translator, preferences: Preferences) -> Card:
    text = lines(
        tr("## Your settings"),
        tr("**Turn alerts are on.** You get one notification when a table is waiting for you.")
        if preferences.alerts
        else tr("**Turn alerts are off.** Your clock still runs."),
        tr("**Text mode is on.** Your hand describes the board in words, for a screen reader.")
        if preferences.text_mode
        else tr(
            "**Text mode is off.** Turn it on to have the board in words, for a screen reader."
        ),
        tr(
            "**Language:** {language}. To change it, use `/bendomino settings language:`.",
            language=tr(OWN_NAME),
        ),
        tr("**Automatic draws are on.** When you cannot lay a tile, I draw for you.")
        if preferences.auto_draw
        else tr("**Automatic draws are off.** You tap Draw yourself."),
        tr("**Daily posts may name you,** for the puzzle, the daily deal or a rising rating.")
        if preferences.in_daily_post
        else tr("**Daily posts leave your name out.**"),
        tr("**Challenges are on.** Others can invite you to a match.")
        if preferences.challenges
        else tr("**Challenges are off,** and the offer of a rematch does not notify you."),
    )
    toggles = []
    for setting, (turn_on, turn_off) in _TOGGLES.items():
        is_on = getattr(preferences, setting)
        toggles.append(PREFER.button(tr(turn_off if is_on else turn_on), setting, not is_on))
    return (text, *rows(toggles))
