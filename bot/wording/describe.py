"""Positions and moves in words: alt text, and all of text mode. Alt text names seats, not people."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from bot.engine.chain import Chain
from bot.engine.lattice import Bend
from bot.engine.moves import Action, Lay, Move, Side
from bot.engine.round import Round
from bot.engine.tiles import Tile
from bot.engine.views import FinishedRound, PastRound, PublicView
from bot.i18n.translator import Text, Translator, translatable
from bot.tables.views import Turn

# By whether the player drew, laid and passed: as others read it, and as the player does.
_TURNS = translatable(
    {
        (False, True, False): ("{name} laid {tile} at {side}.", "You laid {tile} at {side}."),
        (True, True, False): (
            "{name} drew a tile and laid {tile} at {side}.",
            "You drew a tile and laid {tile} at {side}.",
        ),
        (True, False, True): ("{name} drew a tile and passed.", "You drew a tile and passed."),
        (False, False, True): ("{name} passed.", "You passed."),
        (True, False, False): ("{name} drew a tile.", "You drew a tile."),
    }
)
# By the bends that take any matching tile, and whether another takes the one that closes the ring.
_ENDS = translatable(
    {
        ((), False): "End {side} shows {number} and is dead: nothing fits there.",
        ((), True): "End {side} shows {number} and has room only to close the ring.",
        ((Bend.LEFT,), False): "End {side} shows {number} and has room only to bend left.",
        (
            (Bend.LEFT,),
            True,
        ): "End {side} shows {number} and has room only to bend left, or to close the ring.",
        ((Bend.RIGHT,), False): "End {side} shows {number} and has room only to bend right.",
        (
            (Bend.RIGHT,),
            True,
        ): "End {side} shows {number} and has room only to bend right, or to close the ring.",
        (tuple(Bend), False): "End {side} shows {number} and has room to bend either way.",
    }
)
_LAYS = translatable(
    {
        Bend.LEFT: "{tile} {side} left",
        Bend.RIGHT: "{tile} {side} right",
    }
)
_LEADS_TO = translatable(
    {
        Bend.LEFT: "{move} bends left and leaves a {number}.",
        Bend.RIGHT: "{move} bends right and leaves a {number}.",
    }
)
# By the bend, and whether it meets the other end.
_MISFITS = translatable(
    {
        Bend.LEFT: (
            "❌ {tiles} would match at {side}, but bending left runs into the chain.",
            "❌ {tiles} would match at {side}, but bending left meets end {other}, which needs a {number}.",
        ),
        Bend.RIGHT: (
            "❌ {tiles} would match at {side}, but bending right runs into the chain.",
            "❌ {tiles} would match at {side}, but bending right meets end {other}, which needs a {number}.",
        ),
    }
)


def move_label(tr: Translator, move: Move) -> Text:
    if not isinstance(move, Lay):
        return tr("Draw") if move is Action.DRAW else tr("Pass")
    return tr(_LAYS[move.bend], tile=move.tile, side=move.side) if move.bend else Text(str(move))


def room_at(chain: Chain, side: Side) -> tuple[tuple[Bend, ...], Bend | None]:
    """The bends that take any matching tile, and the one with which the ring can still be closed.

    A bend that meets the other end takes one tile at most, which may be laid or curve away.
    """
    end, other = chain.ends[side], chain.ends[1 - side]
    free = tuple(bend for bend in Bend if end.pose.after(bend).joint not in chain.joints)
    tile = Tile.of(end.number, other.number)
    ways = () if any(laid.tile == tile for laid in chain.laid) else chain.placements([tile])
    rings = (way.laid.bend for way in ways if way.move.side is side and way.meets_other_end)
    return free, next(rings, None)


@lru_cache(maxsize=256)
def chain_text(tr: Translator, chain: Chain) -> str:
    count, last_tile = len(chain.laid), tr("Last tile laid: {tile}.", tile=chain.laid[-1].tile)
    if chain.is_ring:
        ring = tr.plural(
            "A closed ring of {count} tile: it has no open ends.",
            "A closed ring of {count} tiles: it has no open ends.",
            count,
        )
        return f"{ring} {last_tile}"
    text = [tr.plural("A chain of {count} tile.", "A chain of {count} tiles.", count)]
    for side in Side:
        free, closing = room_at(chain, side)
        text.append(tr(_ENDS[free, closing is not None], side=side, number=chain.ends[side].number))
    return " ".join([*text, last_tile])


def board_alt(tr: Translator, view: PublicView, turns: Sequence[Turn]) -> str:
    seats = _numbered_seats(tr, len(view.scores))
    last = turn_text(tr, turns[-1], seats) if turns else opening_text(tr, view, seats)
    return " ".join([chain_text(tr, view.chain), tr("Last move: {move}", move=last)])


def last_turn(played: FinishedRound | Round) -> Turn:
    seat, move = played.history[-1]
    laid = move if isinstance(move, Lay) else None
    return Turn(seat, drew=False, laid=laid, passed=laid is None, timed_out=False)


def final_board_alt(tr: Translator, finished: FinishedRound) -> str:
    last = turn_text(tr, last_turn(finished), _numbered_seats(tr, len(finished.hands)))
    return " ".join([chain_text(tr, finished.chain), tr("Last move: {move}", move=last)])


def opening_text(
    tr: Translator, view: PublicView | PastRound, names: Sequence[str], reader: int | None = None
) -> str:
    tile = view.chain.laid[0].tile
    if view.opener == reader:
        return tr("You opened with {tile}.", tile=tile)
    return tr("{name} opened with {tile}.", name=names[view.opener], tile=tile)


def turn_text(tr: Translator, turn: Turn, names: Sequence[str], reader: int | None = None) -> str:
    laid = turn.laid._asdict() if turn.laid else {}
    sentence = _TURNS[turn.drew, bool(laid), turn.passed][turn.seat == reader]
    name = stand_in(tr, names[turn.seat]) if turn.stood_in else names[turn.seat]
    text = tr(sentence, name=name, **laid)
    return tr("Time ran out: {turn}", turn=text) if turn.timed_out else text


def stand_in(tr: Translator, name: str) -> str:
    return tr("{name} (computer)", name=name)


def hand_text(tr: Translator, hand: Sequence[Tile]) -> str:
    return tr("Your tiles: {tiles}", tiles=", ".join(map(str, hand))) if hand else ""


def lay_notes(tr: Translator, chain: Chain, tiles: Iterable[Tile]) -> list[str]:
    """What the ghosts in a picture show: where each possible tile leads."""
    return [
        tr(_LEADS_TO[laid.bend], move=move_label(tr, move), number=laid.far)
        + (" " + tr("It closes the ring.") if meets_other_end else "")
        for move, laid, fits, meets_other_end in chain.placements(tiles)
        if fits
    ]


def misfit_notes(tr: Translator, chain: Chain, tiles: Iterable[Tile]) -> list[str]:
    """Why tiles that match do not fit: this is how players learn the game."""
    notes: list[str] = []
    misfits: dict[tuple[Side, Bend, bool], list[Tile]] = defaultdict(list)
    placements = list(chain.placements(tiles))
    # A double that can bend one way is a legal move at that end.
    legal = {move[:2] for move, _, fits, _ in placements if fits}
    for move, laid, _, meets_other_end in placements:
        if move[:2] not in legal:
            misfits[move.side, laid.bend, meets_other_end].append(move.tile)
    for (side, bend, meets_other_end), group in misfits.items():
        sentence, other = _MISFITS[bend][meets_other_end], Side(1 - side)
        number = chain.ends[other].number
        notes.append(tr(sentence, tiles=tr.listed(group), side=side, other=other, number=number))
    return notes


def _numbered_seats(tr: Translator, players: int) -> list[str]:
    return [tr("seat {number}", number=at + 1) for at in range(players)]
