"""The database, on SQLite or PostgreSQL: its schema, its migrations and the shared queries.

Private: nothing in this package is promised to other programs.
"""

__all__: list[str] = []
