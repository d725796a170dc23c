"""The rules of Bendomino, as immutable values on the standard library alone.

Private: nothing in this package is promised to other programs.
"""

__all__: list[str] = []
