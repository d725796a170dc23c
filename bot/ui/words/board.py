"""The board in words: alt text, and all of text mode. Alt text names seats, never people."""

CHAIN = "A chain of {tiles}."
RING = "A closed ring of {tiles}: it has no open ends."
END_EITHER = "End {side} shows {number} and has room to bend either way."
END_ONE = "End {side} shows {number} and has room only to bend {bend}."
END_DEAD = "End {side} shows {number} and is dead: nothing fits there."
LAST_MOVE = "Last move: {move}"
LAST_TILE = "Last tile laid: {tile}."
SEAT = "seat {number}"
ROUND_END = "The end of round {round}."
SHOWN_HAND = "Seat {number} holds {tiles}."
EMPTY_HAND = "Seat {number} went out."
REPLAY = "An animation of round {round}, the chain growing tile by tile, to this."
RULES = "How tiles bend: right when the numbers go up, left when they go down, and a double either way. A tile that would run into the chain does not fit."
RATING_CHART = "A chart of the rating over {matches}: from {first} to {last}, and {best} at best."
NOT_DRAWN = (
    "-# Something went wrong with the picture, and has been logged. It would show this:\n{alt}"
)
