"""What the leaderboard and statistics say of seasons."""

from dataclasses import dataclass

from bot.chat.events import Honours, SeasonNote
from bot.features.seasons.podium import end_line
from bot.features.seasons.queries import DEAL, RATING, SeasonQueries
from bot.storage.servers import ServerStore
from bot.wording.text import lines


@dataclass
class Elsewhere:
    queries: SeasonQueries
    servers: ServerStore

    async def when_it_ends(self, asked: SeasonNote) -> str | None:
        tr, server = asked.tr, await self.servers.settings(asked.guild_id)
        if ended := await self.queries.ended(asked.guild_id, asked.season):
            when = f"<t:{int(ended.ended_at)}:f>"
            return tr("-# Season {season} ended on {when}.", season=ended.season, when=when)
        ends_at = (await self.queries.plan(asked.guild_id)).ends_at(server.time_zone)
        is_current = asked.season == server.season
        return end_line(tr, server.season, ends_at) if ends_at and is_current else None

    async def titles(self, asked: Honours) -> str | None:
        tr = asked.request.shared_tr if asked.is_public else asked.request.tr
        titles = await self.queries.titles(asked.request.venue.scope_id, asked.user_id)
        rating, deal = ([s for c, s in titles if c == contest] for contest in (RATING, DEAL))
        text = []
        if rating:
            text.append(
                tr.plural(
                    "👑 **{count} season title:** season {season}",
                    "👑 **{count} season titles,** the latest: season {season}",
                    len(rating),
                    season=rating[0],
                )
            )
        if deal:
            text.append(
                tr.plural(
                    "👑 **{count} daily deal title:** season {season}",
                    "👑 **{count} daily deal titles,** the latest: season {season}",
                    len(deal),
                    season=deal[0],
                )
            )
        return lines(*text) or None
