"""The analysis of moves, and the hints and reviews that are made from it."""
