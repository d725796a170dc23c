"""`/bendomino stats`: one person's statistics."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from bot.features.standings.leaderboard import BOARDS, wins_and_matches
from bot.features.standings.stats_queries import HeadToHead, Stats, StatsQueries
from bot.i18n.translator import Translator
from bot.storage.servers import ServerStore
from bot.ui.cards import Card, Picture
from bot.ui.commands import Command, Field, Person, PersonOption
from bot.ui.request import Request
from bot.ui.text import lines, plain, rating_text
from renderer.pictures import draw_rating_chart
from renderer.scene import ChartScene


@dataclass
class Statistics:
    queries: StatsQueries
    servers: ServerStore

    @Command(
        "stats",
        "A player's record, streaks and rating",
        player=Field("Whose statistics (yours unless you choose)"),
    )
    async def stats(self, request: Request, player: PersonOption = None) -> None:
        player, scope_id = player or Person(request.user_id, request.name), request.venue.scope_id
        season = (await self.servers.settings(scope_id)).season
        stats, rivalry = await self.queries.stats(scope_id, player.id, season), None
        if player.id != request.user_id:
            rivalry = await self.queries.head_to_head(scope_id, player.id, request.user_id)
        await request.reply.send(_card(request.tr, player.name, stats, rivalry))


def rating_chart(tr: Translator, points: Sequence[tuple[float, int]]) -> Picture:
    """From the time and the rating after each rated match."""
    times, ratings = zip(*points, strict=True)
    count, best = len(ratings), max(ratings)
    alt = tr.plural(
        "A chart of the rating over {count} match: from {first} to {last}, and {best} at best.",
        "A chart of the rating over {count} matches: from {first} to {last}, and {best} at best.",
        count,
        first=ratings[0],
        last=ratings[-1],
        best=best,
    )
    days = tuple(tr.day(datetime.fromtimestamp(times[at], UTC)) for at in (0, count // 2, -1))
    after = tr.plural("after {count} match", "after {count} matches", count)
    scene = ChartScene(ratings, after, tr("best {rating}", rating=best), days)
    return Picture("rating.png", alt, draw_rating_chart, scene, is_slow=True, tr=tr)


def _card(tr: Translator, name: str, stats: Stats, rivalry: HeadToHead | None) -> Card:
    text = [f"## {plain(tr, name)}"]
    if not stats.by_board:
        return (lines(*text, tr("No finished matches here yet.")),)
    if stats.ratings:
        text.append(tr("**Rating:** {rating}", rating=rating_text(stats.ratings[-1][1])))
    for board, title in BOARDS.items():
        if tally := stats.by_board.get(board):
            wins, matches = wins_and_matches(tr, tally.wins, tally.matches)
            record = tr("{wins} in {matches}", wins=wins, matches=matches)
            text.append(f"**{tr(title)}:** {record} ({tr.percent(tally.wins / tally.matches)})")
    text += [
        tr(
            "**Winning streak:** {now} now, {best} at best",
            now=stats.streak,
            best=stats.best_streak,
        ),
        tr.plural(
            "**Best round:** {count} point", "**Best round:** {count} points", stats.best_round
        ),
        tr("**Rings closed:** {rings}", rings=stats.rings),
    ]
    if rivalry:
        text.append(_rivalry_text(tr, rivalry))
    points = [(at, rating.value) for at, rating in stats.ratings]
    return (lines(*text), rating_chart(tr, points)) if points else (lines(*text),)


def _rivalry_text(tr: Translator, rivalry: HeadToHead) -> str:
    if not rivalry.matches:
        return tr("**Against you:** no matches yet.")
    return tr.plural(
        "**Against you:** {count} match. They came out ahead in {ahead}, you in {behind}.",
        "**Against you:** {count} matches. They came out ahead in {ahead}, you in {behind}.",
        rivalry.matches,
        ahead=rivalry.ahead,
        behind=rivalry.behind,
    )
