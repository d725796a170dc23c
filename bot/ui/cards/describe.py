"""Positions and moves in words."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from bot.engine.chain import Chain
from bot.engine.lattice import Bend
from bot.engine.moves import Lay, Side
from bot.engine.tiles import Tile
from bot.engine.views import FinishedRound, PublicView
from bot.storage.models import TableInfo
from bot.tables.views import Turn
from bot.ui.text import counted, listed
from bot.ui.words import board as board_words
from bot.ui.words import labels
from bot.ui.words import match as words


def chain_text(chain: Chain) -> str:
    tiles = counted(words.TILES, len(chain.laid))
    last_tile = board_words.LAST_TILE.format(tile=chain.laid[-1].tile)
    if chain.is_ring:
        return f"{board_words.RING.format(tiles=tiles)} {last_tile}"
    ends = [_end_text(chain, side) for side in Side]
    return " ".join([board_words.CHAIN.format(tiles=tiles), *ends, last_tile])


def board_alt(view: PublicView, turns: Sequence[Turn]) -> str:
    seats = _numbered_seats(len(view.scores))
    last = turn_text(turns[-1], seats) if turns else opening_text(view, seats)
    return f"{chain_text(view.chain)} {board_words.LAST_MOVE.format(move=last)}"


def final_board_alt(finished: FinishedRound) -> str:
    seat, move = finished.history[-1]
    laid = move if isinstance(move, Lay) else None
    turn = Turn(seat, drew=False, laid=laid, passed=laid is None, timed_out=False)
    last = turn_text(turn, _numbered_seats(len(finished.hands)))
    return f"{chain_text(finished.chain)} {board_words.LAST_MOVE.format(move=last)}"


def opening_text(view: PublicView, names: Sequence[str]) -> str:
    return words.OPENED.format(name=names[view.opener], tile=view.chain.laid[0].tile)


def turn_text(turn: Turn, names: Sequence[str]) -> str:
    name = names[turn.seat]
    if turn.laid:
        form = words.DREW_AND_LAID if turn.drew else words.LAID
        text = form.format(name=name, tile=turn.laid.tile, side=turn.laid.side)
    elif turn.passed:
        text = (words.DREW_AND_PASSED if turn.drew else words.PASSED).format(name=name)
    else:
        text = words.DREW.format(name=name)
    return words.TIMED_OUT.format(turn=text) if turn.timed_out else text


def hand_text(hand: Sequence[Tile]) -> str:
    return words.YOUR_TILES.format(tiles=", ".join(map(str, hand))) if hand else ""


def lay_notes(chain: Chain, tiles: Iterable[Tile]) -> list[str]:
    """What the ghosts in a picture show: where each possible tile leads."""
    return [
        words.LEADS_TO.format(move=move, bend=laid.bend, number=laid.far)
        + (f" {words.CLOSES_RING}" if meets_other_end else "")
        for move, laid, fits, meets_other_end in chain.placements(tiles)
        if fits
    ]


def misfit_notes(chain: Chain, tiles: Iterable[Tile]) -> list[str]:
    """Why tiles that match do not fit: this is how players learn the game."""
    notes = []
    misfits: dict[tuple[Side, Bend, bool], list[Tile]] = defaultdict(list)
    for move, laid, fits, meets_other_end in chain.placements(tiles):
        if not fits:
            misfits[move.side, laid.bend, meets_other_end].append(move.tile)
    for (side, bend, meets_other_end), group in misfits.items():
        other = Side(1 - side)
        notes.append(
            (words.WRONG_RING if meets_other_end else words.COLLIDES).format(
                tiles=listed(group),
                side=side,
                bend=bend,
                other=other,
                number=chain.ends[other].number,
            )
        )
    return notes


def rules_text(info: TableInfo) -> str:
    rules = info.rules
    target = [] if rules.single_round else [words.TO_TARGET.format(target=rules.target)]
    return " · ".join(target + [labels.HOUSE_RULES[name] for name in rules.house_rules])


def _numbered_seats(players: int) -> list[str]:
    return [board_words.SEAT.format(number=at + 1) for at in range(players)]


def _end_text(chain: Chain, side: Side) -> str:
    free = [bend for bend in Bend if chain.has_room(side, bend)]
    form = (board_words.END_DEAD, board_words.END_ONE, board_words.END_EITHER)[len(free)]
    return form.format(side=side, number=chain.ends[side].number, bend=free[0] if free else None)
