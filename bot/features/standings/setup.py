"""Says who leads a season's board, for its podium."""

from bot.chat.events import RatingPodium
from bot.features.standings.leaderboard import Leaderboard
from bot.runtime.events import Events
from bot.runtime.parts import Parts


def setup(parts: Parts) -> None:
    parts.get(Events).answer(RatingPodium, parts.get(Leaderboard).podium)
