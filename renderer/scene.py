"""The plain values that pictures are drawn from.

Places are on the joints' triangular lattice. With a tile's centre-line radius as 1 and y up,
x = sqrt(3) * (q + r / 2) and y = 1.5 * r, and heading h points at h * 60 degrees.
"""

from typing import NamedTuple

LEFT = 1
RIGHT = -1

Face = tuple[int, int]
"""A tile off the table, low number first."""


class Spot(NamedTuple):
    q: int
    r: int
    heading: int


class Piece(NamedTuple):
    """A tile that starts at `spot` with the number `near` and bends LEFT or RIGHT to `far`."""

    spot: Spot
    bend: int
    near: int
    far: int


class OpenEnd(NamedTuple):
    """An end of the chain, heading outwards. With no free bend it is dead.

    Its close-up has the `title`, and its bar reads `verb`, the number, and `room`.
    """

    label: str
    spot: Spot
    number: int
    left_free: bool
    right_free: bool
    title: str = ""
    verb: str = ""
    room: str = ""


class Board(NamedTuple):
    """`pieces` are in the order laid, the newest last. A ring has a `banner`, and no `ends`."""

    pieces: tuple[Piece, ...]
    ends: tuple[OpenEnd, ...]
    banner: str = ""


class SeatScore(NamedTuple):
    """`number` counts from 1. `team` is 1 or 2 in a team match, else 0."""

    number: int
    score: int
    tiles: int = 0
    on_turn: bool = False
    team: int = 0


class Strip(NamedTuple):
    """The scores and counts shown with a board. `stock` and `round` are two lines each."""

    seats: tuple[SeatScore, ...]
    stock: tuple[str, str]
    round: tuple[str, str]
    viewer: int | None = None
    viewer_label: str = ""


class TableScene(NamedTuple):
    board: Board
    strip: Strip | None = None


class Ghost(NamedTuple):
    """Where a matching tile would lie. `label` is the text of its button, such as "3-6 A".

    One that `meets_other_end` closes the ring if it `fits`, and has the wrong number there if not.
    """

    label: str
    end: str
    piece: Piece
    fits: bool
    meets_other_end: bool
    note: str | None = None


class RackScene(NamedTuple):
    hand: tuple[Face, ...]
    drawn: Face | None = None


class HandScene(NamedTuple):
    """One player's private picture. Off turn there are no ghosts; a puzzle has no strip."""

    board: Board
    hand: tuple[Face, ...]
    ghosts: tuple[Ghost, ...] = ()
    drawn: Face | None = None
    strip: Strip | None = None


class ShownHand(NamedTuple):
    """A hand face up after a round. `gained` is what it scored, `seat.score` its new total."""

    seat: SeatScore
    tiles: tuple[Face, ...]
    won: bool
    gained: int


class RoundEndScene(NamedTuple):
    board: Board
    hands: tuple[ShownHand, ...]
    title: str
    scoring: str
    # Over the pips left and the score.
    columns: tuple[str, str]
    went_out: str
    dealt_out: tuple[Face, ...] = ()
    dealt_out_label: str = ""


class ChartScene(NamedTuple):
    """The rating after each match. `days` are those of the first, middle and last."""

    ratings: tuple[float, ...]
    after: str
    best: str
    days: tuple[str, ...]


class RulesScene(NamedTuple):
    """Each of the three bends has a title and a caption."""

    bend_title: str
    down: tuple[str, str]
    double: tuple[str, str]
    up: tuple[str, str]
    fit_title: str
    fitting: str
    colliding: str


class StandingRow(NamedTuple):
    place: int
    name: str
    wins: int
    opponents_wins: int
    margin: int
    is_out: bool


class StandingsScene(NamedTuple):
    """In these three scenes, names are as `lettering.writable` gives them."""

    title: str
    # Over the wins, and over both tie-breaks.
    columns: tuple[str, str]
    rows: tuple[StandingRow, ...]


class Slot(NamedTuple):
    name: str
    points: int | None = None
    has_won: bool = False
    is_out: bool = False


class BracketScene(NamedTuple):
    """A column for each round, with half the slots of the one before."""

    titles: tuple[str, ...]
    columns: tuple[tuple[Slot, ...], ...]


class PodiumScene(NamedTuple):
    """The names in first, second and third place."""

    steps: tuple[tuple[str, ...], ...]
