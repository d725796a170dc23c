"""`/bendomino stats`: one person's statistics."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from typing import NamedTuple

from bot.chat.events import Honours
from bot.chat.incoming.buttons import button
from bot.chat.incoming.commands import Command, Field, Person, PersonOption
from bot.chat.incoming.current_names import CurrentNames
from bot.chat.incoming.managers import is_manager
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.outgoing.cards import Card, Picture, rows
from bot.chat.outgoing.sharing import Sharing, shared_by
from bot.features.standings.leaderboard import BOARDS, win_rate
from bot.features.standings.stats_queries import HeadToHead, Stats, StatsQueries
from bot.i18n.translator import Translator
from bot.runtime.events import Events
from bot.storage.exclusions import ExclusionStore
from bot.storage.names import NameStore
from bot.storage.reviews import ReviewStore
from bot.storage.servers import ServerStore
from bot.storage.totals import ALL_SEASONS
from bot.wording.coach_buttons import PROGRESS, practise_button
from bot.wording.reasons import form_text
from bot.wording.shared_buttons import CHALLENGE, EXCLUDE
from bot.wording.text import lines, plain, provisional_note, rating_text, wins_text
from renderer.pictures import draw_rating_chart
from renderer.scene import ChartScene


class Profile(NamedTuple):
    """`periods` holds all time, under ALL_SEASONS, and the current season if it is not the first."""

    player: Person
    periods: dict[int, Stats]
    is_excluded: bool
    honours: tuple[str, ...]
    zone: tzinfo

    @property
    def has_played(self) -> bool:
        return bool(self.periods[ALL_SEASONS].by_board)


@dataclass
class Statistics:
    queries: StatsQueries
    servers: ServerStore
    exclusions: ExclusionStore
    names: NameStore
    current_names: CurrentNames
    sharing: Sharing
    events: Events
    reviews: ReviewStore

    @Command(
        "stats",
        "A player's record, streaks and rating",
        player=Field("Whose statistics (yours unless you choose)"),
    )
    async def stats(self, request: Request, player: PersonOption = None) -> None:
        player = player or Person(request.user_id, request.name)
        await self.current_names.heard(request.venue.scope_id, player.id, player.name)
        profile = await self._profile(request, player)
        offered = profile.has_played and await self.sharing.is_offered(request, profile)
        await request.reply.send(await self._private_card(request, profile, share=offered))

    @button("share-stats")
    async def share(self, request: Request, user_id: int) -> None:
        tr, scope_id = request.shared_tr, request.venue.scope_id
        name = await self.names.latest(scope_id, user_id)
        profile = await self._profile(request, Person(user_id, name or ""))
        if not profile.has_played:
            raise DeclinedError("Those statistics are empty now: there is nothing to share.")
        # The channel may not see every honour that the sharer can.
        honours = tuple(await self.events.ask(Honours(request, user_id, is_public=True)))
        public = (*_card(tr, profile._replace(honours=honours), None), shared_by(tr, request.name))
        await self.sharing.post(
            request, profile, public, await self._private_card(request, profile)
        )

    async def _profile(self, request: Request, player: Person) -> Profile:
        scope_id = request.venue.scope_id
        server = await self.servers.settings(scope_id)
        seasons = [server.season, ALL_SEASONS] if server.season > 1 else [ALL_SEASONS]
        periods = {each: await self.queries.stats(scope_id, player.id, each) for each in seasons}
        is_excluded = await self.exclusions.is_excluded(scope_id, player.id)
        honours = await self.events.ask(Honours(request, player.id, is_public=False))
        return Profile(player, periods, is_excluded, tuple(honours), server.time_zone)

    async def _private_card(
        self, request: Request, profile: Profile, *, share: bool = False
    ) -> Card:
        tr, user_id, rivalry = request.tr, profile.player.id, None
        buttons = [self.share.button(tr("Share"), user_id)] if share else []
        if user_id != request.user_id:
            rivalry = await self.queries.head_to_head(
                request.venue.scope_id, user_id, request.user_id
            )
            can_play = profile.player.is_here and not (profile.player.is_bot or profile.is_excluded)
            if can_play and request.venue.delivery.has_company:
                buttons.insert(0, CHALLENGE.button(tr("Challenge"), user_id))
        if is_manager(request) and (profile.is_excluded or user_id != request.user_id):
            label = tr("Let back in") if profile.is_excluded else tr("Exclude")
            buttons.append(EXCLUDE.button(label, user_id))
        card = _card(tr, profile, rivalry)
        if user_id == request.user_id and profile.has_played:
            # From matches anywhere, and so for nobody else to see.
            form = await self.reviews.form(user_id)
            card += (form_text(tr, form),) if form.accuracies else ()
            buttons += [PROGRESS.button(tr("My progress")), practise_button(tr)]
        return (*card, *rows(buttons))


def rating_chart(
    tr: Translator, points: Sequence[tuple[float, int]], zone: tzinfo = UTC
) -> Picture:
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
    days = tuple(tr.day(datetime.fromtimestamp(times[at], zone)) for at in (0, count // 2, -1))
    after = tr.plural("picture|after {count} match", "after {count} matches", count)
    scene = ChartScene(ratings, after, tr("picture|best {rating}", rating=best), days)
    return Picture("rating.png", alt, draw_rating_chart, scene, is_slow=True, tr=tr)


def _card(tr: Translator, profile: Profile, rivalry: HeadToHead | None) -> Card:
    text = [f"## {plain(tr, profile.player.name)}"]
    if profile.is_excluded:
        text.append(tr("-# Excluded by a manager from this server's matches and boards."))
    if not profile.has_played:
        return (
            lines(*text, *profile.honours, tr("No finished matches count for this player here.")),
        )
    text += profile.honours
    periods, ever = profile.periods, profile.periods[ALL_SEASONS]
    for season, stats in periods.items():
        if len(periods) > 1:
            text.append(f"### {_period_name(tr, season)}")
        text += _period_text(tr, stats)
    text += [
        tr.plural(
            "**Best round:** {count} point", "**Best round:** {count} points", ever.best_round
        ),
        tr("**Rings closed:** {rings}", rings=ever.rings),
    ]
    if rivalry:
        text.append(_rivalry_text(tr, rivalry))
    rated = {season: stats.ratings for season, stats in periods.items() if stats.ratings}
    if not rated:
        return (lines(*text),)
    if any(ratings[-1][1].is_provisional for ratings in rated.values()):
        text.append(provisional_note(tr))
    season, ratings = next(iter(rated.items()))
    if len(periods) > 1:
        text.append(tr("**Rating chart:** {period}", period=_period_name(tr, season)))
    return (
        lines(*text),
        rating_chart(tr, [(at, rating.value) for at, rating in ratings], profile.zone),
    )


def _period_name(tr: Translator, season: int) -> str:
    return tr("All time") if season == ALL_SEASONS else tr("Season {season}", season=season)


def _period_text(tr: Translator, stats: Stats) -> Iterator[str]:
    if not stats.by_board:
        yield tr("No finished matches yet.")
    if stats.ratings:
        yield tr("**Rating:** {rating}", rating=rating_text(stats.ratings[-1][1]))
    for board in {**BOARDS, **stats.by_board}:
        if tally := stats.by_board.get(board):
            title = tr(BOARDS[board]) if board in BOARDS else tr("With a hint")
            wins = wins_text(tr, tally.wins)
            record = tr.plural(
                "{wins} in {count} match", "{wins} in {count} matches", tally.matches, wins=wins
            )
            yield f"**{title}:** {record} ({win_rate(tr, tally.wins, tally.matches)})"
            if tally.wins:
                yield tr(
                    "-# Winning streak: {now} now, {best} at best",
                    now=tally.streak,
                    best=tally.best_streak,
                )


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
