"""Running matches: seats, locks, clocks, and saving before showing.

Private: nothing in this package is promised to other programs.
"""

__all__: list[str] = []
