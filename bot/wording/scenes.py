"""Turns the engine's views into the renderer's plain scenes, labelled in the reader's language.

Each label has the context "picture", which tests/i18n/test_pictures.py holds to its box.
"""

from collections.abc import Iterable
from functools import lru_cache

from bot.engine.chain import Chain, Laid
from bot.engine.lattice import Bend
from bot.engine.moves import Lay, Side
from bot.engine.rules import Rules
from bot.engine.tiles import Tile, count_pips
from bot.engine.views import FinishedRound, PublicView, SeatView
from bot.i18n.translator import Translator, translatable
from bot.wording.describe import room_at
from renderer import scene

# By the bends that take any matching tile, and whether another takes the one that closes the ring.
_ROOM = translatable(
    {
        (tuple(Bend), False): "picture|either bend",
        ((Bend.LEFT,), False): "picture|left bend only",
        ((Bend.LEFT,), True): "picture|left, or ring",
        ((Bend.RIGHT,), False): "picture|right bend only",
        ((Bend.RIGHT,), True): "picture|right, or ring",
        ((), True): "picture|ring only",
        ((), False): "picture|dead end",
    }
)
# By whether a tile fits, and whether it meets the other end.
_NOTES = translatable(
    {
        (True, True): "picture|closes ring",
        (False, True): "picture|wrong number",
        (False, False): "picture|no room",
    }
)
_BENT_LAYS = translatable(
    {Bend.LEFT: "picture|{tile} {side} left", Bend.RIGHT: "picture|{tile} {side} right"}
)


# The table and every hand show the same one.
@lru_cache(maxsize=256)
def board(tr: Translator, chain: Chain) -> scene.Board:
    pieces = tuple(map(_piece, chain.laid))
    if chain.is_ring:
        return scene.Board(pieces, (), tr("picture|The ring is closed!"))
    return scene.Board(pieces, tuple(_end(tr, chain, side) for side in Side))


def ghosts(tr: Translator, chain: Chain, tiles: Iterable[Tile]) -> tuple[scene.Ghost, ...]:
    found = []
    for move, laid, fits, meets in chain.placements(tiles):
        label, note = move_title(tr, move), tr(_NOTES[fits, meets]) if meets or not fits else None
        found.append(scene.Ghost(label, str(move.side), _piece(laid), fits, meets, note))
    return tuple(found)


def move_title(tr: Translator, move: Lay) -> str:
    """Like the move's button, where a language may have to abbreviate."""
    return tr(_BENT_LAYS[move.bend], tile=move.tile, side=move.side) if move.bend else str(move)


def table(tr: Translator, view: PublicView) -> scene.TableScene:
    return scene.TableScene(board(tr, view.chain), _strip(tr, view))


def hand(tr: Translator, view: SeatView, newest: Tile | None = None) -> scene.HandScene:
    chain, drawn = view.public.chain, view.drawn or newest
    return scene.HandScene(
        board=board(tr, chain),
        hand=view.hand,
        ghosts=ghosts(tr, chain, view.playable_tiles),
        drawn=drawn,
        strip=_strip(tr, view.public)._replace(
            viewer=view.seat + 1, viewer_label=tr("picture|you")
        ),
    )


def practice(tr: Translator, chain: Chain, tiles: tuple[Tile, ...]) -> scene.HandScene:
    """Finding the tile that closes the ring is the task, so it is not pointed out."""
    unmarked = (
        ghost._replace(note=None) if ghost.fits else ghost for ghost in ghosts(tr, chain, tiles)
    )
    return scene.HandScene(board(tr, chain), tiles, tuple(unmarked))


def round_end(tr: Translator, finished: FinishedRound, rules: Rules) -> scene.RoundEndScene:
    (_, winners, points), number = finished.outcome, finished.number
    hands = tuple(
        scene.ShownHand(
            scene.SeatScore(seat + 1, finished.scores[seat], team=_team(rules, seat)),
            tiles,
            won=seat in winners,
            gained=points if seat in winners else 0,
        )
        for seat, tiles in enumerate(finished.hands)
    )
    terms = [
        str(count_pips(held)) for seat, held in enumerate(finished.hands) if seat not in winners
    ]
    total = " + ".join(terms) + " = " if len(terms) > 1 else ""
    is_ring = finished.chain.is_ring
    return scene.RoundEndScene(
        board(tr, finished.chain),
        hands,
        title=tr("picture|Round {round}: a ring!", round=number)
        if is_ring
        else tr("picture|Round {round}", round=number),
        scoring=total + tr.plural("picture|{count} point", "{count} points", points)
        if winners
        else tr("picture|A tie: no points"),
        columns=(tr("picture|pips"), tr("picture|score")),
        went_out=tr("picture|Went out"),
        dealt_out=finished.dealt_out,
        dealt_out_label=tr("picture|from the stock"),
    )


def replay(tr: Translator, played: FinishedRound | PublicView) -> tuple[scene.Board, ...]:
    """The board after each tile of a round."""
    chains = [Chain.opened_with(played.chain.laid[0].tile, two_sided=played.chain.two_sided)]
    for _, move in played.history:
        if isinstance(move, Lay):
            chains.append(chains[-1].lay(move))
    return tuple(board(tr, chain) for chain in chains)


def _end(tr: Translator, chain: Chain, side: Side) -> scene.OpenEnd:
    end, (bends, closing) = chain.ends[side], room_at(chain, side)
    free = (Bend.LEFT in (*bends, closing), Bend.RIGHT in (*bends, closing))
    spot = scene.Spot(*end.pose.joint, end.pose.heading)
    verb = tr("picture|needs") if any(free) else tr("picture|shows")
    return scene.OpenEnd(
        str(side),
        spot,
        end.number,
        *free,
        tr("picture|End {side}", side=side),
        verb,
        tr(_ROOM[bends, closing is not None]),
    )


def _strip(tr: Translator, view: PublicView) -> scene.Strip:
    rules = view.rules
    seats = tuple(
        scene.SeatScore(
            seat + 1,
            score,
            tiles,
            seat == view.turn,
            _team(rules, seat),
        )
        for seat, (score, tiles) in enumerate(zip(view.scores, view.hand_sizes, strict=True))
    )
    goal = (
        tr("picture|one round")
        if rules.single_round
        else tr("picture|to {target}", target=rules.target)
    )
    number = tr("picture|Round {round}", round=view.round_number)
    return scene.Strip(seats, (str(view.stock_size), tr("picture|stock")), (number, goal))


def _team(rules: Rules, seat: int) -> int:
    return rules.team_of(seat)[0] + 1 if rules.teams else 0


@lru_cache(maxsize=4096)
def _piece(laid: Laid) -> scene.Piece:
    spot = scene.Spot(*laid.pose.joint, laid.pose.heading)
    return scene.Piece(spot, int(laid.bend), laid.near, laid.far)
