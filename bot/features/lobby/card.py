"""The lobby, as the channel sees it."""

from discord import ButtonStyle

from bot.engine.rules import MAX_PLAYERS
from bot.features.lobby.seating import Seating
from bot.i18n.translator import Translator, translatable
from bot.storage.models import TableInfo
from bot.ui.cards import Card, Menu, Option, rows
from bot.ui.shared_buttons import RULES, stop_request
from bot.ui.terms import HOUSE_RULE_NAMES, PACES, TARGETS, rules_text, target_label
from bot.ui.text import LEVELS, SEAT_MARKS, dotted, lines, seat_names

_HOUSE_RULE_HELP = translatable(
    {
        "teams": "Two against two, partners opposite",
        "two_sided": "Easier, for children: you pick every bend",
        "single_round": "One round decides the match",
    }
)


def lobby_card(tr: Translator, info: TableInfo) -> Card:
    main = [
        Seating.join.button(tr("Join"), info.id, style=ButtonStyle.primary),
        Seating.leave.button(tr("Leave"), info.id),
        Seating.start.button(tr("Start"), info.id, style=ButtonStyle.success),
        RULES.button(tr("Rules"), info.id),
    ]
    computers = [
        Seating.remove_computer.button(
            tr("Remove computer ({level})", level=tr(names.word)),
            info.id,
            level,
            len(info.computers),
        )
        for level, names in LEVELS.items()
        if any(seat.level == level for seat in info.computers)
    ]
    if len(info.seats) < MAX_PLAYERS:
        computers.insert(0, Seating.pick_level.button(tr("Add computer"), info.id))
    title = tr(
        "## Bendomino\nDominoes with curved tiles: a tile must **match** an end's number and **fit** on the table."
    )
    stop_text, stop_buttons = stop_request(tr, info)
    return (
        lines(title, f"-# {dotted(rules_text(tr, info), tr(PACES[info.pace]))}"),
        lines(*_seats(tr, info), stop_text),
        *rows(main),
        *rows(stop_buttons),
        *rows(computers),
        *([] if info.rules.single_round else [_target_menu(tr, info)]),
        _house_rules_menu(tr, info),
    )


def _seats(tr: Translator, info: TableInfo) -> list[str]:
    names, host = seat_names(tr, info.seats), info.seats.index(info.people[0])
    seats = [
        dotted(
            f"{SEAT_MARKS[at]} " + (tr("{name} (host)", name=name) if at == host else name),
            tr("team {team}", team=info.rules.team_of(at)[0] + 1) if info.rules.teams else None,
        )
        for at, name in enumerate(names)
    ]
    if len(names) == 1:
        return [*seats, tr("Tap **Join** to play. There are seats for 2 to 4.")]
    if len(names) == MAX_PLAYERS:
        return [*seats, tr("The table is full. {host} taps **Start** to deal.", host=names[host])]
    return [
        *seats,
        tr("Tap **Join** to play. {host} taps **Start** when everyone is in.", host=names[host]),
    ]


def _target_menu(tr: Translator, info: TableInfo) -> Menu:
    current = info.rules.target
    options = (
        Option(target_label(tr, each), each, each == current)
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
