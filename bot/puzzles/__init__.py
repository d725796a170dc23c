"""The daily puzzle and the lesson: pure, on the engine alone.

Private: nothing in this package is promised to other programs.
"""

__all__: list[str] = []
