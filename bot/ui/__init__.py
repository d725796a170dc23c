"""Commands, buttons and messages: the only code that knows Discord.

Private: nothing in this package is promised to other programs.
"""

__all__: list[str] = []
