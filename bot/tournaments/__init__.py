"""Who plays whom in a tournament, and who stands where: pure, with players known by their seeds.

Private: nothing in this package is promised to other programs.
"""

__all__: list[str] = []
