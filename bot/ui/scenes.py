"""Turns the engine's views into the renderer's plain scenes."""

from collections.abc import Iterable

from bot.engine.chain import Chain, Laid
from bot.engine.lattice import Bend, Pose
from bot.engine.moves import Lay, Side
from bot.engine.rules import Rules
from bot.engine.tiles import Tile
from bot.engine.views import FinishedRound, PublicView, SeatView
from renderer import scene


def board(chain: Chain) -> scene.Board:
    ends = tuple(
        scene.OpenEnd(
            str(side),
            _spot(chain.ends[side].pose),
            chain.ends[side].number,
            left_free=chain.has_room(side, Bend.LEFT),
            right_free=chain.has_room(side, Bend.RIGHT),
        )
        for side in Side
    )
    return scene.Board(tuple(map(_piece, chain.laid)), () if chain.is_ring else ends)


def ghosts(chain: Chain, tiles: Iterable[Tile]) -> tuple[scene.Ghost, ...]:
    return tuple(
        scene.Ghost(str(move), str(move.side), _piece(laid), fits, meets_other_end)
        for move, laid, fits, meets_other_end in chain.placements(tiles)
    )


def table(view: PublicView) -> scene.TableScene:
    return scene.TableScene(board(view.chain), _strip(view))


def hand(view: SeatView, newest: Tile | None = None) -> scene.HandScene:
    chain = view.public.chain
    return scene.HandScene(
        board=board(chain),
        hand=view.hand,
        ghosts=ghosts(chain, view.playable_tiles),
        drawn=view.drawn or newest,
        strip=_strip(view.public),
        seat=view.seat + 1,
    )


def practice(chain: Chain, tiles: tuple[Tile, ...]) -> scene.HandScene:
    """Finding the tile that closes the ring is the task, so it is not pointed out."""
    unmarked = tuple(
        ghost._replace(meets_other_end=False) if ghost.fits else ghost
        for ghost in ghosts(chain, tiles)
    )
    return scene.HandScene(board(chain), tiles, unmarked)


def round_end(finished: FinishedRound, rules: Rules) -> scene.RoundEndScene:
    outcome = finished.outcome
    hands = tuple(
        scene.ShownHand(
            scene.SeatScore(seat + 1, finished.scores[seat], len(tiles), team=_team(rules, seat)),
            tiles,
            won=seat in outcome.winners,
            gained=outcome.points if seat in outcome.winners else 0,
        )
        for seat, tiles in enumerate(finished.hands)
    )
    return scene.RoundEndScene(board(finished.chain), hands, finished.number)


def growth(finished: FinishedRound) -> tuple[scene.Board, ...]:
    """The board after each tile of a finished round."""
    chain = Chain.opened_with(finished.chain.laid[0].tile, two_sided=finished.chain.two_sided)
    boards = [board(chain)]
    for _, move in finished.history:
        if isinstance(move, Lay):
            chain = chain.lay(move)
            boards.append(board(chain))
    return tuple(boards)


def _strip(view: PublicView) -> scene.Strip:
    seats = tuple(
        scene.SeatScore(seat + 1, score, tiles, seat == view.turn, _team(view.rules, seat))
        for seat, (score, tiles) in enumerate(zip(view.scores, view.hand_sizes, strict=True))
    )
    target = None if view.rules.single_round else view.rules.target
    return scene.Strip(seats, view.stock_size, view.round_number, target)


def _team(rules: Rules, seat: int) -> int:
    return rules.team_of(seat)[0] + 1 if rules.teams else 0


def _spot(pose: Pose) -> scene.Spot:
    return scene.Spot(*pose.joint, pose.heading)


def _piece(laid: Laid) -> scene.Piece:
    return scene.Piece(_spot(laid.pose), int(laid.bend), laid.near, laid.far)
