"""The lobby."""

from discord import ButtonStyle

from bot.computer.levels import Level
from bot.engine.rules import HOUSE_RULES, MAX_PLAYERS
from bot.storage.models import Sitting
from bot.ui.cards import describe
from bot.ui.cards.blocks import Card, Menu, Option, button, rows
from bot.ui.cards.stopping import stop_request
from bot.ui.ids import Verb, custom_id
from bot.ui.text import lines, seat_names
from bot.ui.words import labels
from bot.ui.words import match as words


def lobby_card(sitting: Sitting) -> Card:
    main = [
        button(labels.JOIN, Verb.JOIN, sitting.id, style=ButtonStyle.primary),
        button(labels.LEAVE, Verb.LEAVE, sitting.id),
        button(labels.START, Verb.START, sitting.id, style=ButtonStyle.success),
        button(labels.RULES, Verb.RULES),
    ]
    computers = [
        button(
            labels.REMOVE_COMPUTER.format(level=level),
            Verb.REMOVE_COMPUTER,
            sitting.id,
            level,
            len(sitting.computers),
        )
        for level in Level
        if any(seat.level == level for seat in sitting.computers)
    ]
    if len(sitting.seats) < MAX_PLAYERS:
        computers.insert(0, button(labels.ADD_COMPUTER, Verb.PICK_LEVEL, sitting.id))
    terms = f"-# {describe.rules_text(sitting)} · {labels.PACES[sitting.pace]}"
    stop_text, stop_buttons = stop_request(sitting)
    return (
        lines(words.LOBBY_TITLE, terms),
        lines(_seats_text(sitting), stop_text),
        *rows(main),
        *rows(stop_buttons),
        *rows(computers),
        *([] if sitting.rules.single_round else [_target_menu(sitting)]),
        _house_rules_menu(sitting),
    )


def level_card(sitting: Sitting) -> Card:
    computers = len(sitting.computers)
    levels = [
        button(labels.LEVELS[level], Verb.ADD_COMPUTER, sitting.id, level, computers)
        for level in Level
    ]
    return (words.PICK_LEVEL, *rows(levels))


def target_label(target: int) -> str:
    return labels.TARGETS.get(target, labels.OTHER_TARGET.format(target=target))


def _seats_text(sitting: Sitting) -> str:
    names = seat_names(sitting.seats)
    host = sitting.seats.index(sitting.people[0])
    seats = []
    for at, name in enumerate(names):
        form = words.LOBBY_HOST if at == host else words.LOBBY_SEAT
        seat = form.format(mark=labels.SEAT_MARKS[at], name=name)
        team = sitting.rules.team_of(at)[0] + 1
        seats.append(words.LOBBY_TEAM.format(seat=seat, team=team) if sitting.rules.teams else seat)
    prompt = {1: words.LOBBY_WAITING, MAX_PLAYERS: words.LOBBY_FULL}.get(
        len(names), words.LOBBY_READY
    )
    return lines(*seats, prompt.format(host=names[host]))


def _target_menu(sitting: Sitting) -> Menu:
    current = sitting.rules.target
    options = tuple(
        Option(target_label(target), str(target), selected=target == current)
        for target in sorted({*labels.TARGETS, current})
    )
    return Menu(custom_id(Verb.TARGET, sitting.id), options)


def _house_rules_menu(sitting: Sitting) -> Menu:
    chosen = sitting.rules.house_rules
    options = tuple(
        Option(labels.HOUSE_RULES[name], name, name in chosen, labels.HOUSE_RULE_HELP[name])
        for name in HOUSE_RULES
    )
    return Menu(
        custom_id(Verb.HOUSE_RULES, sitting.id), options, labels.HOUSE_RULES_MENU, any_number=True
    )
