"""The rules, the daily puzzle and the lesson."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta

from discord import ButtonStyle

from bot.engine.moves import Lay
from bot.features.practice.queries import PuzzleProgress
from bot.puzzles import lesson
from bot.puzzles.daily import WEEK
from bot.puzzles.lesson import Topic
from bot.puzzles.position import Position
from bot.ui import scenes
from bot.ui.cards import describe
from bot.ui.cards.blocks import Card, Picture, button, rows
from bot.ui.cards.hand import SIDE_STYLES
from bot.ui.ids import Verb
from bot.ui.text import counted, lines
from bot.ui.words import board as board_words
from bot.ui.words import labels
from bot.ui.words import match as match_words
from bot.ui.words import practice as words
from renderer.pictures import draw_hand, draw_rules


def rules_card() -> Card:
    return (
        match_words.RULES,
        Picture("how-tiles-bend.png", board_words.RULES, draw_rules, ()),
        match_words.RULES_FOOTER,
        *rows([button(labels.LEARN, Verb.LESSON, 1, style=ButtonStyle.primary)]),
    )


def puzzle_card(
    day: date, line: Sequence[Lay], position: Position, progress: PuzzleProgress, *, text_mode: bool
) -> Card:
    lays = position.lays()
    title = words.PUZZLE_TITLE.format(day=day, stars=_stars(day))
    streak = words.PUZZLE_STREAK.format(days=counted(words.DAYS, progress.streak))
    share = [button(labels.SHARE, Verb.PUZZLE_SHARE, day)] if progress.solved else []
    if position.chain.is_ring:
        tomorrow = int(datetime.combine(day + timedelta(days=1), time(), UTC).timestamp())
        return (
            lines(title, words.PUZZLE_SOLVED.format(tomorrow=tomorrow)),
            *_board(position, text_mode=text_mode),
            f"```\n{share_line(day, progress)}\n```",
            *rows(share),
        )
    moves = [
        button(str(move), Verb.PUZZLE, day, _written([*line, move]), style=SIDE_STYLES[move.side])
        for move in lays
    ]
    undo = [button(labels.UNDO, Verb.PUZZLE_UNDO, day, _written(line[:-1]))] if line else []
    return (
        lines(
            title,
            words.PUZZLE_TASK if lays else words.PUZZLE_STUCK,
            streak if progress.streak else None,
            words.PUZZLE_DONE_BEFORE if progress.solved else None,
        ),
        *_board(position, text_mode=text_mode),
        *rows(moves),
        *rows(undo + share),
    )


def share_line(day: date, progress: PuzzleProgress) -> str:
    return words.SHARE_LINE.format(
        day=day,
        stars=_stars(day),
        undos=counted(words.UNDOS, progress.undos),
        days=counted(words.DAYS, progress.streak),
    )


def lesson_task_card(topic: Topic, mistake: str | None, *, text_mode: bool) -> Card:
    return (
        lines(_lesson_title(topic), words.TASKS[topic]),
        *_board(lesson.POSITIONS[topic], text_mode=text_mode),
        *([words.MISTAKE.format(reason=mistake)] if mistake else []),
        *rows(
            button(str(move), Verb.LESSON, topic.value, move, style=SIDE_STYLES[move.side])
            for move in lesson.choices(topic)
        ),
    )


def lesson_praise_card(topic: Topic, after: Position, *, text_mode: bool) -> Card:
    onward = button(labels.NEXT, Verb.LESSON, topic.value + 1, style=ButtonStyle.primary)
    return (
        lines(_lesson_title(topic), words.PRAISE[topic]),
        *_board(Position(after.chain, ()), text_mode=text_mode),
        *rows([onward] if topic.value < len(Topic) else []),
    )


def _board(position: Position, *, text_mode: bool) -> Card:
    chain, hand = position
    alt, tiles = describe.chain_text(chain), describe.hand_text(hand)
    notes = describe.misfit_notes(chain, hand)
    if text_mode:
        return (lines(alt, tiles, *describe.lay_notes(chain, hand), *notes),)
    scene = scenes.practice(chain, hand)
    picture = Picture("board.png", f"{alt} {tiles}".strip(), draw_hand, (scene,))
    return (picture, lines(*notes)) if notes else (picture,)


def _lesson_title(topic: Topic) -> str:
    return words.LESSON_TITLE.format(step=topic.value, steps=len(Topic))


def _stars(day: date) -> str:
    return ("★" * (day.weekday() + 1)).ljust(len(WEEK), "☆")


def _written(line: Sequence[Lay]) -> str:
    # Without the space before the end, so that the longest line fits in a custom id.
    return ",".join(str(move).replace(" ", "", 1) for move in line)
