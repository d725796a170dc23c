"""Pictures: plain scene values in, PNG or GIF bytes out.

Private: nothing in this package is promised to other programs.
"""

__all__: list[str] = []
