"""The subcommands of `bendomino`.

Private: nothing in this package is promised to other programs.
"""

__all__: list[str] = []
