"""The lobby, as the channel sees it."""

from collections.abc import Iterable
from dataclasses import dataclass

from discord import ButtonStyle

from bot.chat.matches.kit import Wanted
from bot.chat.outgoing.cards import Button, Card, Menu, Option, rows
from bot.engine.rules import MAX_PLAYERS
from bot.features.lobby.hosting import Hosting, host_options
from bot.features.lobby.notice import join_notices
from bot.features.lobby.seating import Seating
from bot.i18n.translator import Translator, translatable
from bot.runtime.tuning import Tuning
from bot.storage.models import Stakes, TableInfo
from bot.tables import clock, scoring
from bot.tables.admission import Admission
from bot.wording.shared_buttons import RULES, stop_request
from bot.wording.terms import (
    HOUSE_RULE_NAMES,
    PACES,
    TARGETS,
    length_text,
    rules_text,
    target_label,
)
from bot.wording.text import LEVELS, SEAT_MARKS, dotted, lines, seat_names, time_until

_HOUSE_RULE_HELP = translatable(
    {
        "must_lay": "As in classic dominoes: if you can lay a tile, you must",
        "teams": "Two against two, partners opposite",
        "two_sided": "Easier, for children: you pick every bend",
        "single_round": "One round decides the match",
    }
)
_STAKES = translatable(
    {
        Stakes.RATED: "Rated",
        Stakes.CASUAL: "Casual: not rated",
        Stakes.COMPUTERS: "Not rated: a computer is playing",
        Stakes.ENOUGH_TODAY: "Not rated: these players have had today's {limit} rated matches",
        Stakes.HOUSE_RULES: "Not rated: house rules",
        Stakes.SHORT: "Not rated: under {target} points",
    }
)


@dataclass
class LobbyCard:
    admission: Admission
    tuning: Tuning

    def notices(self, tr: Translator, info: TableInfo, at: int) -> Iterable[Wanted]:
        return join_notices(tr, info, at)

    async def compose(self, tr: Translator, info: TableInfo) -> Card:
        stakes = _STAKES[(await self.admission.judge(info))(info)]
        rated = tr(stakes, limit=scoring.RATED_A_DAY, target=self.tuning.rated_target)
        return lobby_card(tr, info, rated)


def lobby_card(tr: Translator, info: TableInfo, rated: str) -> Card:
    title = tr(
        "## Bendomino\nDominoes with curved tiles: a tile must **match** an end's number and **fit** on the table."
    )
    terms = dotted(rules_text(tr, info), tr(PACES[info.pace]))
    length = length_text(tr, info, info.rules.target)
    main = [
        Seating.join.button(tr("Join"), info.id, style=ButtonStyle.primary),
        Seating.leave.button(tr("Leave"), info.id),
        Seating.start.button(tr("Start"), info.id, style=ButtonStyle.success),
        RULES.button(tr("Rules"), info.id),
    ]
    if info.host_is_quiet:
        main.append(Hosting.close.button(tr("Close"), info.id, style=ButtonStyle.danger))
    stop_text, stop_buttons = stop_request(tr, info)
    return (
        lines(title, f"-# {terms}", f"-# {dotted(length, rated)}"),
        lines(*_seats(tr, info), _prompt(tr, info), stop_text),
        *rows(main),
        *rows(stop_buttons),
        *rows(_computer_buttons(tr, info)),
        *([] if info.rules.single_round else [_target_menu(tr, info)]),
        _house_rules_menu(tr, info),
        Hosting.choose.menu(host_options(tr, info), info.id, prompt=tr("Host's options")),
    )


def _seats(tr: Translator, info: TableInfo) -> list[str]:
    host = info.seats.index(info.people[0])
    return [
        dotted(
            f"{SEAT_MARKS[at]} " + (tr("{name} (host)", name=name) if at == host else name),
            tr("team {team}", team=info.rules.team_of(at)[0] + 1) if info.rules.teams else None,
        )
        for at, name in enumerate(seat_names(tr, info.seats))
    ]


def _prompt(tr: Translator, info: TableInfo) -> str:
    (host,) = seat_names(tr, info.people[:1])
    if starts_at := clock.self_start(info):
        return tr(
            "The table is full. The match starts {when}, or when {host} taps **Start**.",
            when=time_until(starts_at),
            host=host,
        )
    if info.host_is_quiet:
        return tr(
            "{host} has gone quiet, so any player can **Start**, and anyone can **Close** the lobby.",
            host=host,
        )
    if len(info.seats) == 1:
        return tr("Tap **Join** to play. There are seats for 2 to 4.")
    if len(info.seats) == MAX_PLAYERS:
        return tr("The table is full. {host} taps **Start** to deal.", host=host)
    return tr("Tap **Join** to play. {host} taps **Start** when everyone is in.", host=host)


def _computer_buttons(tr: Translator, info: TableInfo) -> list[Button]:
    add = Seating.pick_level.button(tr("Add computer"), info.id)
    return [add] * (len(info.seats) < MAX_PLAYERS) + [
        Seating.remove_computer.button(
            tr("Remove computer ({level})", level=tr(names.word)),
            info.id,
            level,
            len(info.computers),
        )
        for level, names in LEVELS.items()
        if any(seat.level == level for seat in info.computers)
    ]


def _target_menu(tr: Translator, info: TableInfo) -> Menu:
    current = info.rules.target
    options = (
        Option(target_label(tr, each), each, each == current, length_text(tr, info, each))
        for each in sorted({*TARGETS, current})
    )
    return Seating.choose_target.menu(options, info.id)


def _house_rules_menu(tr: Translator, info: TableInfo) -> Menu:
    options = (
        Option(tr(HOUSE_RULE_NAMES[name]), name, name in info.rules.house_rules, tr(about))
        for name, about in _HOUSE_RULE_HELP.items()
    )
    return Seating.choose_house_rules.checklist(
        options, info.id, prompt=tr("House rules (optional)")
    )
