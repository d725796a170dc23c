"""The lobby."""

from discord import ButtonStyle

from bot.computer.levels import Level
from bot.engine.rules import HOUSE_RULES, MAX_PLAYERS
from bot.storage.models import TableInfo
from bot.ui.cards import describe
from bot.ui.cards.blocks import Card, Menu, Option, button, rows
from bot.ui.cards.stopping import stop_request
from bot.ui.ids import Verb, custom_id
from bot.ui.text import lines, seat_names
from bot.ui.words import labels
from bot.ui.words import match as words


def lobby_card(info: TableInfo) -> Card:
    main = [
        button(labels.JOIN, Verb.JOIN, info.id, style=ButtonStyle.primary),
        button(labels.LEAVE, Verb.LEAVE, info.id),
        button(labels.START, Verb.START, info.id, style=ButtonStyle.success),
        button(labels.RULES, Verb.RULES),
    ]
    computers = [
        button(
            labels.REMOVE_COMPUTER.format(level=level),
            Verb.REMOVE_COMPUTER,
            info.id,
            level,
            len(info.computers),
        )
        for level in Level
        if any(seat.level == level for seat in info.computers)
    ]
    if len(info.seats) < MAX_PLAYERS:
        computers.insert(0, button(labels.ADD_COMPUTER, Verb.PICK_LEVEL, info.id))
    terms = f"-# {describe.rules_text(info)} · {labels.PACES[info.pace]}"
    stop_text, stop_buttons = stop_request(info)
    return (
        lines(words.LOBBY_TITLE, terms),
        lines(_seats_text(info), stop_text),
        *rows(main),
        *rows(stop_buttons),
        *rows(computers),
        *([] if info.rules.single_round else [_target_menu(info)]),
        _house_rules_menu(info),
    )


def level_card(info: TableInfo) -> Card:
    computers = len(info.computers)
    levels = [
        button(labels.LEVELS[level], Verb.ADD_COMPUTER, info.id, level, computers)
        for level in Level
    ]
    return (words.PICK_LEVEL, *rows(levels))


def target_label(target: int) -> str:
    return labels.TARGETS.get(target, labels.OTHER_TARGET.format(target=target))


def _seats_text(info: TableInfo) -> str:
    names = seat_names(info.seats)
    host = info.seats.index(info.people[0])
    seats = []
    for at, name in enumerate(names):
        form = words.LOBBY_HOST if at == host else words.LOBBY_SEAT
        seat = form.format(mark=labels.SEAT_MARKS[at], name=name)
        team = info.rules.team_of(at)[0] + 1
        seats.append(words.LOBBY_TEAM.format(seat=seat, team=team) if info.rules.teams else seat)
    prompt = {1: words.LOBBY_WAITING, MAX_PLAYERS: words.LOBBY_FULL}.get(
        len(names), words.LOBBY_READY
    )
    return lines(*seats, prompt.format(host=names[host]))


def _target_menu(info: TableInfo) -> Menu:
    current = info.rules.target
    options = tuple(
        Option(target_label(target), str(target), selected=target == current)
        for target in sorted({*labels.TARGETS, current})
    )
    return Menu(custom_id(Verb.TARGET, info.id), options)


def _house_rules_menu(info: TableInfo) -> Menu:
    chosen = info.rules.house_rules
    options = tuple(
        Option(labels.HOUSE_RULES[name], name, name in chosen, labels.HOUSE_RULE_HELP[name])
        for name in HOUSE_RULES
    )
    return Menu(
        custom_id(Verb.HOUSE_RULES, info.id), options, labels.HOUSE_RULES_MENU, any_number=True
    )
