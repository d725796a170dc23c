"""Which process a scope belongs to, when several share the work."""

import re
from typing import NamedTuple

import sqlalchemy as sa

# Each is an advisory lock, of which PostgreSQL has room for a few thousand.
MOST_SHARDS = 1024


class ShardRange(NamedTuple):
    """One process's shards: `first` to `last`, of `total`."""

    first: int
    last: int
    total: int

    @classmethod
    def parse(cls, text: str) -> "ShardRange":
        """The ValueError's message completes a sentence that begins with the setting's name."""
        written = re.fullmatch(
            r"(\d{1,9})(?:-(\d{1,9}))?/(\d{1,9})", "".join(text.split()), re.ASCII
        )
        if not written:
            raise ValueError("must name this process's shards and their count, such as 0-3/8")
        first, last, total = int(written[1]), int(written[2] or written[1]), int(written[3])
        if not 0 < total <= MOST_SHARDS:
            raise ValueError(f"must have a count of 1 to {MOST_SHARDS} after the /")
        if not first <= last < total:
            raise ValueError(f"must name shards from 0 to {total - 1}, the lower first")
        return cls(first, last, total)

    def __str__(self) -> str:
        numbers = f"{self.first}-{self.last}" if self.last > self.first else self.first
        return f"{numbers}/{self.total}"

    @property
    def numbers(self) -> range:
        return range(self.first, self.last + 1)

    def home_of(self, scope_id: int) -> int:
        """A server's home is the shard that Discord gives it. People and chats spread alike."""
        return (abs(scope_id) >> 22) % self.total

    def holds(self, scope_id: sa.ColumnElement[int]) -> sa.ColumnElement[bool]:
        home = sa.func.abs(scope_id, type_=scope_id.type).bitwise_rshift(sa.literal_column("22"))
        return (home % self.total).between(self.first, self.last)
