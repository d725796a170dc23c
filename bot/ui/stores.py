"""All the queries on one open database."""

from bot.features.admin.queries import AdminQueries
from bot.features.history.queries import HistoryQueries
from bot.features.practice.queries import PuzzleQueries
from bot.features.standings.board_queries import BoardQueries
from bot.features.standings.stats_queries import StatsQueries
from bot.storage.database import Database
from bot.storage.matches import MatchStore
from bot.storage.people import PeopleStore
from bot.storage.posts import PostStore
from bot.storage.servers import ServerStore


class Stores:
    def __init__(self, database: Database) -> None:
        self.admin = AdminQueries(database)
        self.history = HistoryQueries(database)
        self.leaderboards = BoardQueries(database)
        self.matches = MatchStore(database)
        self.people = PeopleStore(database)
        self.posts = PostStore(database)
        self.puzzles = PuzzleQueries(database)
        self.servers = ServerStore(database)
        self.stats = StatsQueries(database)
