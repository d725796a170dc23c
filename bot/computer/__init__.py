"""Computer opponents: each takes a seat view and returns a move.

Private: nothing in this package is promised to other programs.
"""

__all__: list[str] = []
