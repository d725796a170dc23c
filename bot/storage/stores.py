"""All the queries on one open database."""

from bot.storage.database import Database
from bot.storage.history import History
from bot.storage.leaderboards import Leaderboards
from bot.storage.matches import MatchStore
from bot.storage.people import PeopleStore
from bot.storage.posts import PostStore
from bot.storage.servers import ServerStore


class Stores:
    def __init__(self, database: Database) -> None:
        self.history = History(database)
        self.leaderboards = Leaderboards(database)
        self.matches = MatchStore(database)
        self.people = PeopleStore(database)
        self.posts = PostStore(database)
        self.servers = ServerStore(database)
