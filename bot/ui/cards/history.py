"""Finished matches: the list, one match's replay, and its record file."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime

from bot.engine.record import Json
from bot.features.history.queries import PastMatch
from bot.storage.models import Result, TableInfo
from bot.tables.views import TableView
from bot.ui import scenes
from bot.ui.cards import describe, endings
from bot.ui.cards.blocks import Card, Download, Menu, Option, Picture, button, rows
from bot.ui.ids import Verb, custom_id
from bot.ui.text import lines, raw_seat_names, seat_names
from bot.ui.words import board as board_words
from bot.ui.words import community as words
from bot.ui.words import labels
from renderer.pictures import draw_replay

PAGE_SIZE = 6

_MENU_OPTIONS = 25


def history_card(matches: Sequence[PastMatch], user_id: int, page: int) -> Card:
    """`matches` holds one more than a page when another page follows. User 0 is everyone."""
    shown = list(enumerate(matches[:PAGE_SIZE], (page - 1) * PAGE_SIZE + 1))
    if not shown:
        return (lines(words.HISTORY_TITLE, words.NO_HISTORY),)
    options = tuple(
        Option(
            words.HISTORY_OPTION.format(
                number=number, scores=" : ".join(str(seat.points) for seat in match.seats)
            ),
            str(match.id),
        )
        for number, match in shown
    )
    turns = [(labels.PREVIOUS, page - 1)] if page > 1 else []
    turns += [(labels.NEXT, page + 1)] if len(matches) > PAGE_SIZE else []
    return (
        lines(words.HISTORY_TITLE, *(_line(number, match) for number, match in shown)),
        Menu(custom_id(Verb.HISTORY_PICK), options, words.HISTORY_MENU),
        *rows(button(label, Verb.HISTORY_PAGE, user_id, number) for label, number in turns),
    )


def replay_card(view: TableView, result: Result, record: Json, round_number: int) -> Card:
    info, rounds = view.info, len(view.finished)
    finished = view.finished[min(max(1, round_number), rounds) - 1]
    alt = f"{board_words.REPLAY.format(round=finished.number)} {endings.round_alt(finished)}"
    # A long match has more rounds than a menu holds, so it lists those around this one.
    first = max(1, min(finished.number - _MENU_OPTIONS // 2, rounds - _MENU_OPTIONS + 1))
    options = tuple(
        Option(words.ROUND_OPTION.format(round=number), str(number), number == finished.number)
        for number in range(first, rounds + 1)[:_MENU_OPTIONS]
    )
    return (
        lines(
            words.PAST_MATCH.format(at=int(info.since), rules=describe.rules_text(info)),
            endings.standings_text(info, result, {}).replace("## ", "### ", 1),
            endings.round_text(info, finished),
        ),
        Picture(
            f"match-{info.id}-round-{finished.number}.gif",
            alt,
            draw_replay,
            (scenes.growth(finished),),
            is_slow=True,
        ),
        Menu(custom_id(Verb.ROUND_PICK, info.id), options, words.ROUND_MENU),
        record_file(info, record),
        *rows([button(labels.BACK, Verb.HISTORY_PAGE, 0, 1)]),
    )


def record_file(info: TableInfo, record: Json) -> Download:
    finished = datetime.fromtimestamp(info.since, UTC).isoformat(timespec="seconds")
    named = record | {"seats": raw_seat_names(info.seats), "finished": finished}
    return Download(f"bendomino-{info.id}.json", (json.dumps(named) + "\n").encode())


def _line(number: int, match: PastMatch) -> str:
    names = seat_names([past.seat for past in match.seats])
    scores = (
        (words.HISTORY_WINNER if past.won else words.HISTORY_SCORE).format(
            name=name, points=past.points
        )
        for name, past in zip(names, match.seats, strict=True)
    )
    return words.HISTORY_LINE.format(
        number=number, at=int(match.finished_at), scores=" · ".join(scores)
    )
