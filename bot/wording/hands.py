"""A hand in the middle of play, down to its buttons, as a match and the daily deal both show it."""

from bot.chat.outgoing.cards import Card, Picture
from bot.engine.moves import Action, Lay, Move
from bot.engine.round import Hand
from bot.engine.views import FinishedRound, PublicView
from bot.i18n.translator import Translator
from bot.storage.models import Seat, TableInfo
from bot.tables.views import HandView
from bot.wording import describe, endings, recent, scenes
from bot.wording.counts import block_warning
from bot.wording.text import (
    SEAT_MARKS,
    dotted,
    lines,
    points_text,
    seat_names,
    tiles_text,
    time_until,
)
from renderer.pictures import draw_hand, draw_rack
from renderer.scene import RackScene


def hand_in_play(
    tr: Translator, view: HandView, heading: str, closing: str, *, text_mode: bool, goal: str = ""
) -> Card:
    """`closing` stands just above the buttons, and `goal` in the picture in place of the target."""
    info, ended = view.table.info, shown_round(view)
    alt = describe.board_alt(tr, view.seat.public, view.table.turns)
    tiles = describe.hand_text(tr, view.seat.hand)
    scene = scenes.hand(tr, view.seat, view.kept_tile)
    if goal and scene.strip:
        scene = scene._replace(strip=scene.strip._replace(round=(scene.strip.round[0], goal)))
    picture = Picture(
        f"match-{info.id}-hand.png", f"{alt} {tiles}.", draw_hand, scene, tr=tr, is_fleeting=True
    )
    chain, notes = view.seat.public.chain, []
    if not info.seats[view.seat.seat].away:
        notes += describe.lay_notes(tr, chain, view.seat.playable_tiles) if text_mode else []
        notes += describe.misfit_notes(tr, chain, _tiles_to_explain(view))
    moves = recent.this_round(tr, view)
    return (
        *(endings.round_hands(tr, info, ended, text_mode=text_mode) if ended else ()),
        lines(heading, *_seats(tr, view, text_mode=text_mode)),
        alt if text_mode else picture,
        lines(
            *(recent.missed_rounds(tr, view) if ended else ()),
            *(line if text_mode else f"-# {line}" for line in (*moves, tiles)),
            *notes,
            block_warning(tr, view.seat) if offered_moves(view) else None,
            closing,
        ),
    )


def hand_at_rest(
    tr: Translator, view: HandView, heading: str, closing: str, *, text_mode: bool
) -> Card:
    """For someone who waits on a busy bot. Nothing in it goes out of date while others move."""
    info, ended = view.table.info, shown_round(view)
    tiles = describe.hand_text(tr, view.seat.hand)
    scene = RackScene(view.seat.hand, view.kept_tile)
    picture = Picture(f"match-{info.id}-rack.png", tiles, draw_rack, scene, tr=tr, is_fleeting=True)
    notes = (*recent.own_last_turn(tr, view), tiles)
    return (
        *(endings.round_hands(tr, info, ended, text_mode=text_mode) if ended else ()),
        heading,
        *(() if text_mode else (picture,)),
        lines(
            *(recent.missed_rounds(tr, view) if ended else ()),
            *(line if text_mode else f"-# {line}" for line in notes),
            closing,
        ),
    )


def offered_moves(view: HandView) -> tuple[Move, ...]:
    return () if view.table.info.seats[view.seat.seat].away or view.is_drawing else view.seat.legal


def shown_round(view: HandView) -> FinishedRound | None:
    """The last round stays up until this player has moved in the new one."""
    finished, is_away = view.table.finished, view.table.info.seats[view.seat.seat].away
    return finished[-1] if view.missed and not is_away else None


def turn_prompt(tr: Translator, view: HandView, on_turn: int) -> str:
    info, drawn, legal = view.table.info, view.seat.drawn, view.seat.legal
    if on_turn != view.seat.seat:
        name = seat_names(tr, info.seats)[on_turn]
        name = describe.stand_in(tr, name) if info.seats[on_turn].away else name
        return tr("**Waiting for {name}**", name=name)
    if view.is_drawing:
        return tr("**No tile can be laid, so I am drawing for you…**")
    prompt = tr("**Your turn: tap a move.**")
    if drawn and Action.PASS in legal:
        prompt = tr("**Your turn: you drew {tile}. Lay it, or pass.**", tile=drawn)
    elif drawn:
        prompt = tr("**Your turn: you drew {tile}, and must lay it.**", tile=drawn)
    elif legal == (Action.DRAW,):
        prompt = tr("**Your turn: no tile can be laid, so tap Draw.**")
    elif isinstance(legal[-1], Lay) and not info.rules.must_lay:
        prompt = tr("**Your turn: everyone has passed, so you must lay a tile.**")
    if info.is_practice:
        return prompt
    return " ".join([prompt, tr("Time is up {when}.", when=time_until(view.table.deadline))])


def seat_lines(tr: Translator, info: TableInfo, public: PublicView) -> list[str]:
    return [
        dotted(
            f"{SEAT_MARKS[at]} {at + 1} **{name}**",
            points_text(tr, public.scores[at]),
            tiles_text(tr, public.hand_sizes[at]),
            tr("team {team}", team=info.rules.team_of(at)[0] + 1) if info.rules.teams else None,
            _absence(tr, info.seats[at]),
        )
        for at, name in enumerate(seat_names(tr, info.seats))
    ]


def _absence(tr: Translator, seat: Seat) -> str | None:
    if seat.resigned:
        return tr("resigned, a computer plays")
    return tr("away, a computer plays") if seat.away else None


def stock_text(tr: Translator, public: PublicView) -> str:
    return tr.plural("Stock: {count} tile", "Stock: {count} tiles", public.stock_size)


def _seats(tr: Translator, view: HandView, *, text_mode: bool) -> list[str]:
    info, public, own = view.table.info, view.seat.public, view.seat.seat
    if text_mode:
        seats = seat_lines(tr, info, public)
        seats[own] = tr("{seat} (you)", seat=seats[own])
        return [*_with_partner(tr, view, seats), stock_text(tr, public)]
    # The picture has the figures; a phone has room only for whose they are.
    legend = [
        f"{SEAT_MARKS[at]} {at + 1} {name}" + (f" ({_absence(tr, seat)})" if seat.away else "")
        for at, (seat, name) in enumerate(zip(info.seats, seat_names(tr, info.seats), strict=True))
    ]
    legend[own] = tr("{mark} {number} You", mark=SEAT_MARKS[own], number=own + 1)
    return [f"-# {dotted(*_with_partner(tr, view, legend))}"]


def _with_partner(tr: Translator, view: HandView, seats: list[str]) -> list[str]:
    partners = set(view.table.info.rules.team_of(view.seat.seat)) - {view.seat.seat}
    return [
        tr("{seat} (your partner)", seat=s) if at in partners else s for at, s in enumerate(seats)
    ]


def _tiles_to_explain(view: HandView) -> Hand:
    """After a forced draw or pass that is every tile, for as long as the chain stays as it was."""
    story = view.story
    latest = max(story.own, default=None)
    if latest is not None and not any(turn.laid for turn in story.turns[latest:]):
        known = story.own[latest]
        if known.drew_by_itself or (known.passed_by_itself and not known.drawn):
            return view.seat.hand
    return view.seat.playable_tiles
