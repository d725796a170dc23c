"""Turns the engine's views into the renderer's plain scenes, labelled in the reader's language."""

from collections.abc import Iterable

from bot.engine.chain import Chain, Laid
from bot.engine.lattice import Bend
from bot.engine.moves import Lay, Side
from bot.engine.rules import Rules
from bot.engine.tiles import Tile, count_pips
from bot.engine.views import FinishedRound, PublicView, SeatView
from bot.i18n.translator import Translator, translatable
from bot.ui.describe import move_label
from bot.ui.text import points_text, tiles_text
from renderer import scene

# By whether the left and the right bend are free.
_ROOM = translatable(
    {
        (True, True): "either bend",
        (True, False): "left bend only",
        (False, True): "right bend only",
        (False, False): "dead end",
    }
)
# By whether a tile fits, and whether it meets the other end.
_NOTES = translatable(
    {
        (True, True): "closes ring",
        (False, True): "wrong number",
        (False, False): "no room",
    }
)


def board(tr: Translator, chain: Chain) -> scene.Board:
    pieces = tuple(map(_piece, chain.laid))
    if chain.is_ring:
        return scene.Board(pieces, (), tr("The ring is closed!"))
    return scene.Board(pieces, tuple(_end(tr, chain, side) for side in Side))


def ghosts(tr: Translator, chain: Chain, tiles: Iterable[Tile]) -> tuple[scene.Ghost, ...]:
    found = []
    for move, laid, fits, meets in chain.placements(tiles):
        label, note = move_label(tr, move), tr(_NOTES[fits, meets]) if meets or not fits else None
        found.append(scene.Ghost(label, str(move.side), _piece(laid), fits, meets, note))
    return tuple(found)


def table(tr: Translator, view: PublicView) -> scene.TableScene:
    return scene.TableScene(board(tr, view.chain), _strip(tr, view))


def hand(tr: Translator, view: SeatView, newest: Tile | None = None) -> scene.HandScene:
    chain, drawn = view.public.chain, view.drawn or newest
    return scene.HandScene(
        board=board(tr, chain),
        hand=view.hand,
        ghosts=ghosts(tr, chain, view.playable_tiles),
        drawn=drawn,
        drawn_label=tr("new {tile}", tile=drawn) if drawn else "",
        strip=_strip(tr, view.public)._replace(viewer=view.seat + 1, viewer_label=tr("you")),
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
        title=tr("Round {round}: a ring!", round=number)
        if is_ring
        else tr("Round {round}", round=number),
        scoring=total + points_text(tr, points) if winners else tr("A tie: no points"),
        columns=(tr("pips"), tr("won"), tr("score")),
        went_out=tr("Went out"),
    )


def replay(tr: Translator, finished: FinishedRound) -> tuple[scene.Frame, ...]:
    """The board after each tile of a finished round."""
    laid = finished.chain.laid
    chains = [Chain.opened_with(laid[0].tile, two_sided=finished.chain.two_sided)]
    for _, move in finished.history:
        if isinstance(move, Lay):
            chains.append(chains[-1].lay(move))
    return tuple(
        scene.Frame(board(tr, chain), tr("Tile {number} of {total}", number=at, total=len(laid)))
        for at, chain in enumerate(chains, 1)
    )


def _end(tr: Translator, chain: Chain, side: Side) -> scene.OpenEnd:
    end, free = (
        chain.ends[side],
        (chain.has_room(side, Bend.LEFT), chain.has_room(side, Bend.RIGHT)),
    )
    spot, verb = (
        scene.Spot(*end.pose.joint, end.pose.heading),
        tr("needs") if any(free) else tr("shows"),
    )
    return scene.OpenEnd(
        str(side), spot, end.number, *free, tr("End {side}", side=side), verb, tr(_ROOM[free])
    )


def _strip(tr: Translator, view: PublicView) -> scene.Strip:
    rules = view.rules
    seats = tuple(
        scene.SeatScore(
            seat + 1, score, tiles_text(tr, tiles), seat == view.turn, _team(rules, seat)
        )
        for seat, (score, tiles) in enumerate(zip(view.scores, view.hand_sizes, strict=True))
    )
    goal = tr("one round") if rules.single_round else tr("to {target}", target=rules.target)
    number = tr("Round {round}", round=view.round_number)
    return scene.Strip(seats, (str(view.stock_size), tr("stock")), (number, goal))


def _team(rules: Rules, seat: int) -> int:
    return rules.team_of(seat)[0] + 1 if rules.teams else 0


def _piece(laid: Laid) -> scene.Piece:
    spot = scene.Spot(*laid.pose.joint, laid.pose.heading)
    return scene.Piece(spot, int(laid.bend), laid.near, laid.far)
