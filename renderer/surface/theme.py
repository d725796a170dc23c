"""The colours of every picture."""

Colour = tuple[int, int, int]


def mix(start: Colour, finish: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, finish, strict=True))
    return (red, green, blue)


WHITE = (255, 255, 255)
NIGHT = (15, 24, 32)
PLATE = mix(NIGHT, WHITE, 1 / 14)
LIT_PLATE = mix(NIGHT, WHITE, 3 / 14)
MUTED = mix(NIGHT, WHITE, 10 / 14)
GOLD = (255, 200, 61)
RED = (221, 46, 68)
PURPLE = (160, 120, 220)

DARKEST_FELT = (2, 22, 22)
LIGHTEST_FELT = (34, 134, 114)
FELT = mix(DARKEST_FELT, LIGHTEST_FELT, 0.68)
SHADOWED_FELT = mix(DARKEST_FELT, LIGHTEST_FELT, 0.2)

IVORY = (250, 244, 228)
TILE_SIDE = (190, 172, 136)
DIMMED_IVORY = mix(NIGHT, WHITE, 9 / 14)
GHOST = mix(LIGHTEST_FELT, WHITE, 0.7)

PIPS = {
    1: (16, 108, 200),
    2: (12, 134, 76),
    3: (212, 36, 52),
    4: (126, 56, 190),
    5: (214, 104, 0),
    6: (28, 38, 56),
}

# Discord's blurple and green, as on the buttons of each end.
ENDS = {"A": (88, 101, 242), "B": (30, 150, 78)}

# The red, yellow, purple and white circles that stand for the seats in messages, each with an
# ink that reads on it.
SEATS = {1: (RED, WHITE), 2: (GOLD, NIGHT), 3: (PURPLE, NIGHT), 4: (WHITE, NIGHT)}
