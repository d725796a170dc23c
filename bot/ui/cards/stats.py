"""One person's statistics."""

from bot.features.standings.stats_queries import HeadToHead, Stats
from bot.ui.cards.blocks import Card, Picture
from bot.ui.cards.leaderboard import BOARDS, board_name
from bot.ui.text import counted, lines, plain, rating_text
from bot.ui.words import board as board_words
from bot.ui.words import community as words
from bot.ui.words import match as match_words
from renderer.pictures import draw_rating_chart


def stats_card(name: str, stats: Stats, rivalry: HeadToHead | None) -> Card:
    title = words.STATS_TITLE.format(name=plain(name))
    if not stats.by_board:
        return (lines(title, words.NO_STATS),)
    records = [
        words.STATS_RECORD.format(
            board=board_name(board),
            wins=counted(words.WINS, tally.wins),
            matches=counted(words.MATCHES, tally.matches),
            rate=tally.wins / tally.matches,
        )
        for board in BOARDS
        if (tally := stats.by_board.get(board))
    ]
    rating = stats.ratings[-1][1] if stats.ratings else None
    text = lines(
        title,
        words.STATS_RATING.format(rating=rating_text(rating)) if rating else None,
        *records,
        words.STATS_STREAKS.format(streak=stats.streak, best=stats.best_streak),
        words.STATS_BEST_ROUND.format(points=counted(match_words.POINTS, stats.best_round)),
        words.STATS_RINGS.format(rings=stats.rings),
        _rivalry_text(rivalry) if rivalry else None,
    )
    return (text, _chart(stats)) if rating else (text,)


def _rivalry_text(rivalry: HeadToHead) -> str:
    if not rivalry.matches:
        return words.NEVER_MET
    matches = counted(words.MATCHES, rivalry.matches)
    return words.HEAD_TO_HEAD.format(matches=matches, ahead=rivalry.ahead, behind=rivalry.behind)


def _chart(stats: Stats) -> Picture:
    values = [rating.value for _, rating in stats.ratings]
    alt = board_words.RATING_CHART.format(
        matches=counted(words.MATCHES, len(values)),
        first=values[0],
        last=values[-1],
        best=max(values),
    )
    points = tuple((at, float(rating.value)) for at, rating in stats.ratings)
    return Picture("rating.png", alt, draw_rating_chart, (points,), is_slow=True)
