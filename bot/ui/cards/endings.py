"""The end of a round and the end of a match."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from bot.engine.tiles import count_pips
from bot.engine.views import FinishedRound
from bot.storage.models import Result, TableInfo
from bot.storage.rating import PROVISIONAL_MATCHES, RatingChange
from bot.tables.views import TableView
from bot.ui import scenes
from bot.ui.cards import describe
from bot.ui.cards.blocks import Card, Picture
from bot.ui.text import counted, lines, listed, rating_text, seat_names
from bot.ui.words import board as board_words
from bot.ui.words import labels
from bot.ui.words import match as words
from renderer.pictures import draw_round_end

RatingChanges = Mapping[int, RatingChange]


def round_card(info: TableInfo, finished: FinishedRound, *, text_mode: bool = False) -> Card:
    text, alt = round_text(info, finished), round_alt(finished)
    if text_mode:
        return (lines(text, alt),)
    scene = scenes.round_end(finished, info.rules)
    filename = f"match-{info.id}-round-{finished.number}.png"
    return (text, Picture(filename, alt, draw_round_end, (scene,)))


def round_text(info: TableInfo, finished: FinishedRound) -> str:
    names, outcome = seat_names(info.seats), finished.outcome
    hands = [
        (words.HAND_PIPS if hand else words.HAND_WENT_OUT).format(
            mark=labels.SEAT_MARKS[at], name=names[at], sum=_sum([tile.pips for tile in hand])
        )
        for at, hand in enumerate(finished.hands)
    ]
    verdict = words.ROUND_TIED
    if outcome.winners:
        losers = [count_pips(h) for at, h in enumerate(finished.hands) if at not in outcome.winners]
        winners = listed(names[at] for at in outcome.winners)
        verdict = words.ROUND_SCORED.format(names=winners, sum=_sum(losers))
    scores = map("{} {}".format, names, finished.scores)
    return lines(
        words.ROUND_TITLE.format(round=finished.number),
        words.ROUND_ENDINGS[outcome.ending].format(name=names[finished.history[-1].seat]),
        *hands,
        verdict,
        words.NEW_SCORES.format(scores=" · ".join(scores)),
    )


def round_alt(finished: FinishedRound) -> str:
    hands = [
        (board_words.SHOWN_HAND if hand else board_words.EMPTY_HAND).format(
            number=number, tiles=", ".join(map(str, hand))
        )
        for number, hand in enumerate(finished.hands, 1)
    ]
    title = board_words.ROUND_END.format(round=finished.number)
    return " ".join([title, describe.final_board_alt(finished), *hands])


def closed_card(view: TableView, ratings: RatingChanges, *, text_mode: bool = False) -> Card:
    """A match that was not played out shows no hands."""
    if view.result is None:
        return (lines(words.CLOSED[view.info.status], words.PLAY_AGAIN),)
    return (
        *round_card(view.info, view.finished[-1], text_mode=text_mode),
        lines(standings_text(view.info, view.result, ratings), *_round_lines(view)),
    )


def standings_text(info: TableInfo, result: Result, ratings: RatingChanges) -> str:
    names = seat_names(info.seats)
    winners = [name for name, seat in zip(names, result.seats, strict=True) if seat.won]
    text = [words.MATCH_WON.format(names=listed(winners)) if winners else words.MATCH_TIED]
    for at, outcome in sorted(enumerate(result.seats), key=lambda pair: pair[1].place):
        seat = words.FINAL_SEAT.format(
            place=outcome.place,
            mark=labels.SEAT_MARKS[at],
            name=names[at],
            points=counted(words.POINTS, outcome.points),
        )
        if info.seats[at].away:
            seat = words.FINAL_AWAY.format(seat=seat)
        if at in ratings:
            after, change = ratings[at]
            seat = words.FINAL_RATING.format(seat=seat, rating=rating_text(after), change=change)
        text.append(seat)
    if any(change.after.is_provisional for change in ratings.values()):
        text.append(words.PROVISIONAL_NOTE.format(matches=PROVISIONAL_MATCHES))
    return lines(*text)


def _round_lines(view: TableView) -> list[str]:
    names = seat_names(view.info.seats)
    won: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for finished in view.finished:
        if finished.outcome.winners:
            won[tuple(sorted(finished.outcome.winners))].append(finished.outcome.points)
    return [
        words.ROUNDS_WON.format(
            names=listed(names[at] for at in team),
            won=len(points),
            rounds=counted(words.ROUNDS, len(view.finished)),
            sum=_sum(points),
        )
        for team, points in sorted(won.items())
    ]


def _sum(terms: Sequence[int]) -> str:
    total = str(sum(terms))
    return f"{' + '.join(map(str, terms))} = {total}" if len(terms) > 1 else total
