"""What all features need of Discord: the client, replies, buttons, cards and message sync.

Private: nothing in this package is promised to other programs.
"""

__all__: list[str] = []
