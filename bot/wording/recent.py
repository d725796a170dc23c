"""What has happened since a player last chose a move: every move once, in a few lines."""

from collections.abc import Sequence

from bot.engine.moves import Action
from bot.engine.views import PastRound, PublicView
from bot.i18n.translator import Translator
from bot.tables.views import HandView, OwnTurn, Story, Turn
from bot.wording import describe, endings
from bot.wording.text import seat_names

# More turns than these get a line for each seat, instead of one each.
_MOST_LINES = 5


def this_round(tr: Translator, view: HandView) -> list[str]:
    story, own = view.story, view.seat.seat
    names = seat_names(tr, view.table.info.seats)
    if not view.seat.drawn or view.table.info.seats[own].away:
        return _told(tr, story, view.seat.public, names, own)
    # The prompt names the tile. The moves that led up to it still matter, even if it was chosen.
    at = len(story.turns) - 1
    before = Story(story.turns[:at], story.own, story.last_choice)
    if story.last_choice == at:
        start = at - len(names) + 1
        before = before._replace(last_choice=start if start >= 0 else None)
    why = [tr("You could not lay, so I drew for you.")] * story.own[at].drew_by_itself
    return [*_told(tr, before, view.seat.public, names, own), *why]


def own_last_turn(tr: Translator, view: HandView) -> list[str]:
    story, names = view.story, seat_names(tr, view.table.info.seats)
    return [_own_turn_text(tr, story.turns[at], story.own[at], names) for at in [*story.own][-1:]]


def missed_rounds(tr: Translator, view: HandView) -> list[str]:
    """Each with its result, which tells its last tile."""
    info, count = view.table.info, len(view.missed)
    rounds = zip(
        view.missed, view.seat.earlier[-count:], view.table.finished[-count:], strict=False
    )
    return [
        line
        for story, played, finished in rounds
        for line in (*_lead_up(tr, view, story, played), endings.round_result(tr, info, finished))
    ]


def last_round(tr: Translator, view: HandView) -> list[str]:
    """Of a match that was played to the end of a round."""
    return _lead_up(tr, view, view.story, view.seat.public) if view.seat.public.turn is None else []


def _lead_up(
    tr: Translator, view: HandView, story: Story, played: PastRound | PublicView
) -> list[str]:
    """The turns after the player's own choice, up to the move that ended the round."""
    *turns, last = story.turns
    if last.drew:
        turns.append(last._replace(laid=None, passed=False))
    choice, names = story.last_choice, seat_names(tr, view.table.info.seats)
    # A tile that they chose to lay is no news. One that they drew may be.
    is_known = choice is not None and bool(story.turns[choice].laid)
    start = choice + 1 if choice is not None and is_known else choice
    told = _told(tr, Story(tuple(turns), story.own, start), played, names, view.seat.seat)
    return [f"-# {line}" for line in told]


def _told(
    tr: Translator, story: Story, played: PastRound | PublicView, names: Sequence[str], own: int
) -> list[str]:
    """From the last choice on, that move included, or else from the opening tile."""

    def told(at: int) -> str:
        turn = story.turns[at]
        if turn.seat == own and at == story.last_choice and (turn.stood_in or turn.timed_out):
            # The draw was their own, and the prompt named its tile.
            turn = turn._replace(drew=False)
        if turn.seat == own:
            return _own_turn_text(tr, turn, story.own[at], names)
        return describe.turn_text(tr, turn, names)

    turns = range(story.last_choice or 0, len(story.turns))
    opening = [describe.opening_text(tr, played, names, own)] * (story.last_choice is None)
    if len(opening) + len(turns) <= _MOST_LINES:
        return [*opening, *map(told, turns)]
    first, rest = (opening, turns) if opening else ([told(turns[0])], turns[1:])
    by_seat: dict[int, list[str]] = {}
    for at in rest:
        by_seat.setdefault(story.turns[at].seat, []).extend(
            _moves(tr, story.turns[at], story.own.get(at))
        )
    return first + [
        tr("I played for you: {moves}.", moves=", ".join(moves))
        if seat == own
        else tr("{name} played: {moves}.", name=names[seat], moves=", ".join(moves))
        for seat, moves in by_seat.items()
    ]


def _moves(tr: Translator, turn: Turn, known: OwnTurn | None) -> list[str]:
    """As their buttons read."""
    draw = describe.move_label(tr, Action.DRAW)
    moves = [f"{draw} ({known.drawn})" if known else draw] * turn.drew
    if turn.laid or turn.passed:
        moves.append(describe.move_label(tr, turn.laid or Action.PASS))
    return moves


def _own_turn_text(tr: Translator, turn: Turn, known: OwnTurn, names: Sequence[str]) -> str:
    tile = known.drawn
    if turn.stood_in or turn.timed_out:
        text = tr("I played for you: {moves}.", moves=", ".join(_moves(tr, turn, known)))
        return tr("Time ran out: {turn}", turn=text) if turn.timed_out else text
    if known.drew_by_itself and known.passed_by_itself:
        return tr(
            "You could not lay, so I drew for you: {tile}, which could not be laid either.",
            tile=tile,
        )
    if known.passed_by_itself and tile:
        return tr("You drew {tile}, which could not be laid, so I passed for you.", tile=tile)
    if known.passed_by_itself:
        return tr("You had no move and the stock is empty, so I passed for you.")
    if turn.passed and tile:
        return tr("You drew {tile} and passed.", tile=tile)
    return describe.turn_text(tr, turn, names, turn.seat)
