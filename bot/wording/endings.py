"""The end of a round and the end of a match, as the table, the hands and history all show them."""

from collections.abc import Mapping, Sequence

from bot.chat.outgoing.cards import Card, Picture
from bot.engine.moves import Side
from bot.engine.round import Ending
from bot.engine.tiles import count_pips
from bot.engine.views import FinishedRound
from bot.i18n.translator import Translator, translatable
from bot.storage.models import Finish, Stakes, TableInfo
from bot.storage.rating import RatingChange
from bot.tables.views import TableView
from bot.wording import describe, scenes, text
from bot.wording.text import SEAT_MARKS, dotted, lines, seat_names
from renderer.pictures import draw_round_end

RatingChanges = Mapping[int, RatingChange]

_ENDINGS = translatable(
    {
        Ending.OUT: "{name} has laid every tile.",
        Ending.RING: "💍 {name} closed the ring.",
        Ending.NOTHING_FITS: "🔒 Blocked.",
        Ending.ALL_PASSED: "Everyone passed.",
    }
)


def round_card(
    tr: Translator, info: TableInfo, finished: FinishedRound, *, text_mode: bool = False
) -> Card:
    return (*round_hands(tr, info, finished, text_mode=text_mode), round_result(tr, info, finished))


def round_hands(
    tr: Translator, info: TableInfo, finished: FinishedRound, *, text_mode: bool = False
) -> Card:
    """Every hand face up, and its pips."""
    account, alt = _pips_text(tr, info, finished), round_alt(tr, finished)
    if text_mode:
        return (lines(account, alt),)
    filename = f"match-{info.id}-round-{finished.number}.png"
    return (
        account,
        Picture(filename, alt, draw_round_end, scenes.round_end(tr, finished, info.rules), tr=tr),
    )


def round_result(tr: Translator, info: TableInfo, finished: FinishedRound) -> str:
    """How the round ended and who scored, short enough to stand beside the buttons."""
    names, outcome = seat_names(tr, info.seats), finished.outcome
    verdict = tr("It is a tie for fewest pips, so nobody scored.")
    if outcome.winners:
        losers = [count_pips(h) for at, h in enumerate(finished.hands) if at not in outcome.winners]
        winners = tr.listed(names[at] for at in outcome.winners)
        verdict = tr("**{names}** scored **{sum}**.", names=winners, sum=sum_text(losers))
    title = tr("**Round {round} is over.**", round=finished.number)
    last = describe.turn_text(tr, describe.last_turn(finished), names)
    blocked = [
        _why_blocked(tr, finished, side) for side in Side if outcome.ending is Ending.NOTHING_FITS
    ]
    ending = tr(_ENDINGS[outcome.ending], name=names[finished.history[-1].seat])
    scores = dotted(*map("{} {}".format, names, finished.scores))
    return lines(
        f"{title} {last} {ending}"
        if outcome.ending is Ending.OUT
        else lines(f"{title} {last}", " ".join([ending, *blocked, _count(tr, info, finished)])),
        verdict,
        "-# " + tr("Scores: {scores}", scores=scores),
    )


def round_text(tr: Translator, info: TableInfo, finished: FinishedRound) -> str:
    return lines(_pips_text(tr, info, finished), round_result(tr, info, finished))


def _count(tr: Translator, info: TableInfo, finished: FinishedRound) -> str:
    """Each side's pips in a blocked round, before the stock was dealt out and after."""
    names, counts = seat_names(tr, info.seats), []
    for team in dict.fromkeys(map(info.rules.team_of, range(len(names)))):
        tiles = {tile for seat in team for tile in finished.hands[seat]}
        before, after = count_pips(tiles - set(finished.dealt_out)), count_pips(tiles)
        change = f"{before} → {after}" if finished.dealt_out else after
        counts.append(f"{tr.listed(names[seat] for seat in team)} {change}")
    if finished.dealt_out:
        return tr("The stock was dealt out, and fewest pips wins: {counts}", counts=dotted(*counts))
    return tr("Fewest pips wins: {counts}", counts=dotted(*counts))


def _why_blocked(tr: Translator, finished: FinishedRound, side: Side) -> str:
    chain, number = finished.chain, finished.chain.ends[side].number
    if describe.room_at(chain, side) == ((), None):
        return tr("End {side} has no room.", side=side)
    if any(number in tile for hand in finished.hands for tile in hand):
        return tr(
            "End {side} needs a {number}, and none that is left fits there.",
            side=side,
            number=number,
        )
    return tr("End {side} needs a {number}, and all are on the table.", side=side, number=number)


def _pips_text(tr: Translator, info: TableInfo, finished: FinishedRound) -> str:
    rows: list[str] = [tr("### The hands after round {round}", round=finished.number)]
    for at, (name, hand) in enumerate(zip(seat_names(tr, info.seats), finished.hands, strict=True)):
        pips = tr.plural(
            "{sum} pip", "{sum} pips", count_pips(hand), sum=sum_text([tile.pips for tile in hand])
        )
        rows.append(f"{SEAT_MARKS[at]} {name}: " + (pips if hand else tr("no tiles left")))
    return lines(*rows)


def round_alt(tr: Translator, finished: FinishedRound) -> str:
    hands = [
        tr("Seat {number} holds {tiles}.", number=number, tiles=", ".join(map(str, hand)))
        if hand
        else tr("Seat {number} went out.", number=number)
        for number, hand in enumerate(finished.hands, 1)
    ]
    title = tr("The end of round {round}.", round=finished.number)
    if finished.dealt_out:
        hands.append(
            tr(
                "Dealt out from the stock: {tiles}.",
                tiles=", ".join(map(str, sorted(finished.dealt_out))),
            )
        )
    return " ".join([title, describe.final_board_alt(tr, finished), *hands])


def standings_text(tr: Translator, view: TableView, ratings: RatingChanges) -> str:
    """For a match that has a result."""
    info, outcomes = view.info, view.result.seats if view.result else ()
    names, scores = seat_names(tr, info.seats), view.public.scores if view.public else ()
    ratings = {at: change for at, change in ratings.items() if not info.seats[at].is_forgotten}
    winners = tr.listed(names[at] for at, seat in enumerate(outcomes) if seat.won)
    rows: list[str] = [
        tr("## 🏆 {names} won the match", names=winners) if winners else tr("## The match is a tie")
    ]
    for at, outcome in sorted(enumerate(outcomes), key=lambda pair: pair[1].place):
        seat = info.seats[at]
        points = text.points_text(tr, scores[at])
        row = [f"{outcome.place}\\. {SEAT_MARKS[at]} **{names[at]}**", points]
        if seat.away:
            row.append(tr("resigned") if seat.resigned else tr("left the match"))
        if at in ratings:
            rating, change = text.rating_text(ratings[at].after), f"{ratings[at].change:+d}"
            row.append(tr("rating {rating} ({change})", rating=rating, change=change))
        rows.append(dotted(*row))
    rows += [
        tr(
            "-# Not on the leaderboards: {points} that a computer scored for {name}.",
            points=text.points_text(tr, scores[at] - outcome.points),
            name=names[at],
        )
        for at, outcome in enumerate(outcomes)
        if outcome.points != scores[at]
    ]
    if any(change.is_reduced for change in ratings.values()):
        rows.append(tr("-# A very short win, or another over the same person, earns less rating."))
    if info.finish is Finish.TIME_LIMIT:
        rows.append(tr("-# The round's time was up, so the leader won."))
    if info.finish is Finish.FORFEIT:
        rows.append(tr("-# A forfeit is not rated."))
    elif info.stakes is Stakes.HINTED:
        rows.append(tr("-# A match with a hint does not count on the leaderboards."))
    elif (
        info.stakes is Stakes.RATED
        and view.result
        and not (view.result.rated or info.computers or info.rules.house_rules)
    ):
        rows.append(tr("-# Not rated: not everyone chose a move."))
    if any(change.after.is_provisional for change in ratings.values()):
        rows.append(text.provisional_note(tr))
    return lines(*rows)


def sum_text(terms: Sequence[int]) -> str:
    total = str(sum(terms))
    return f"{' + '.join(map(str, terms))} = {total}" if len(terms) > 1 else total
