"""The SQLite database: migrations and every query.

Private: nothing in this package is promised to other programs.
"""

__all__: list[str] = []
