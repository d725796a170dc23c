"""The end of a round and the end of a match, as the table, the hands and history all show them."""

from collections.abc import Mapping, Sequence

from bot.engine.round import Ending
from bot.engine.tiles import count_pips
from bot.engine.views import FinishedRound
from bot.i18n.translator import Translator, translatable
from bot.storage.models import Result, TableInfo
from bot.storage.rating import RatingChange
from bot.ui import describe, scenes, text
from bot.ui.cards import Card, Picture
from bot.ui.text import SEAT_MARKS, dotted, lines, seat_names
from renderer.pictures import draw_round_end

RatingChanges = Mapping[int, RatingChange]

_ENDINGS = translatable(
    {
        Ending.OUT: "{name} has laid every tile.",
        Ending.RING: "💍 {name} closed the ring, so the stock was dealt out and fewest pips wins.",
        Ending.NOTHING_FITS: "No tile left could be laid, so the stock was dealt out and fewest pips wins.",
        Ending.ALL_PASSED: "Everyone passed, so fewest pips wins.",
    }
)


def round_card(
    tr: Translator, info: TableInfo, finished: FinishedRound, *, text_mode: bool = False
) -> Card:
    account, alt = round_text(tr, info, finished), round_alt(tr, finished)
    if text_mode:
        return (lines(account, alt),)
    filename = f"match-{info.id}-round-{finished.number}.png"
    return (
        account,
        Picture(filename, alt, draw_round_end, scenes.round_end(tr, finished, info.rules), tr=tr),
    )


def round_text(tr: Translator, info: TableInfo, finished: FinishedRound) -> str:
    names, outcome = seat_names(tr, info.seats), finished.outcome
    hands = [
        f"{SEAT_MARKS[at]} {names[at]}: "
        + (
            tr("{sum} pips", sum=sum_text([tile.pips for tile in hand]))
            if hand
            else tr("no tiles left")
        )
        for at, hand in enumerate(finished.hands)
    ]
    verdict = tr("It is a tie for fewest pips, so nobody scored.")
    if outcome.winners:
        losers = [count_pips(h) for at, h in enumerate(finished.hands) if at not in outcome.winners]
        winners = tr.listed(names[at] for at in outcome.winners)
        verdict = tr("**{names}** scored **{sum}**.", names=winners, sum=sum_text(losers))
    return lines(
        tr("### Round {round} is over", round=finished.number),
        tr(_ENDINGS[outcome.ending], name=names[finished.history[-1].seat]),
        *hands,
        verdict,
        tr("Scores: {scores}", scores=dotted(*map("{} {}".format, names, finished.scores))),
    )


def round_alt(tr: Translator, finished: FinishedRound) -> str:
    hands = [
        tr("Seat {number} holds {tiles}.", number=number, tiles=", ".join(map(str, hand)))
        if hand
        else tr("Seat {number} went out.", number=number)
        for number, hand in enumerate(finished.hands, 1)
    ]
    title = tr("The end of round {round}.", round=finished.number)
    return " ".join([title, describe.final_board_alt(tr, finished), *hands])


def standings_text(tr: Translator, info: TableInfo, result: Result, ratings: RatingChanges) -> str:
    names = seat_names(tr, info.seats)
    winners = tr.listed(name for name, seat in zip(names, result.seats, strict=True) if seat.won)
    rows: list[str] = [
        tr("## 🏆 {names} won the match", names=winners) if winners else tr("## The match is a tie")
    ]
    for at, outcome in sorted(enumerate(result.seats), key=lambda pair: pair[1].place):
        row = [
            f"{outcome.place}\\. {SEAT_MARKS[at]} **{names[at]}**",
            text.points_text(tr, outcome.points),
        ]
        if info.seats[at].away:
            row.append(tr("away at the end"))
        if at in ratings:
            rating, change = text.rating_text(ratings[at].after), f"{ratings[at].change:+d}"
            row.append(tr("rating {rating} ({change})", rating=rating, change=change))
        rows.append(dotted(*row))
    if any(change.after.is_provisional for change in ratings.values()):
        rows.append(text.provisional_note(tr))
    return lines(*rows)


def sum_text(terms: Sequence[int]) -> str:
    total = str(sum(terms))
    return f"{' + '.join(map(str, terms))} = {total}" if len(terms) > 1 else total
