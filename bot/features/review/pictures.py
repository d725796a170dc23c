"""A review's pictures, each with the words that stand in for it."""

from bot.chat.outgoing.cards import Picture
from bot.computer.coaching.report import Report
from bot.engine.match import Match
from bot.i18n.translator import Translator
from bot.wording import describe, scenes
from bot.wording.reasons import accuracy_text
from renderer import scene
from renderer.pictures import draw_round_end
from renderer.review import ChanceScene, draw_chances


def chances(tr: Translator, report: Report) -> Picture:
    curve = report.curve
    ends = {point.round: at for at, point in enumerate(curve)}
    moves = [point.move for point in curve]
    shown = ChanceScene(
        chances=tuple(round(point.chance, 3) for point in curve),
        rounds=tuple(ends.values()),
        marks=tuple(map(moves.index, report.costliest)),
        title=tr("picture|Your chance of winning"),
        accuracy=tr("picture|Accuracy {percent}", percent=tr.percent(report.accuracy or 0)),
        scale=(tr.percent(0), tr.percent(0.5), tr.percent(1)),
        round_label=tr("picture|round"),
    )
    by_round = ", ".join(tr.percent(curve[at].chance) for at in ends.values())
    alt = tr("Your chance of winning after each round: {chances}.", chances=by_round)
    return Picture("chances.png", alt, draw_chances, shown, is_slow=True, tr=tr)


def accuracies(tr: Translator, shares: tuple[float, ...]) -> Picture:
    """Of two matches or more, oldest first."""
    shown = ChanceScene(
        chances=tuple(round(share, 3) for share in shares),
        rounds=(),
        marks=(),
        title=tr.plural("picture|after {count} match", "after {count} matches", len(shares)),
        accuracy=tr("picture|Accuracy {percent}", percent=tr.percent(shares[-1])),
        scale=(tr.percent(0), tr.percent(0.5), tr.percent(1)),
        round_label="",
    )
    alt = accuracy_text(tr, shares).replace("**", "")
    return Picture("accuracy.png", alt, draw_chances, shown, is_slow=True, tr=tr)


def all_hands(tr: Translator, position: Match) -> Picture:
    """A position in mid-round, with every hand face up."""
    now = position.round
    hands = tuple(
        scene.ShownHand(scene.SeatScore(seat + 1, score), tuple(sorted(hand)), False, 0)
        for seat, (hand, score) in enumerate(zip(now.hands, position.scores, strict=True))
    )
    title = tr("picture|Round {round}", round=len(position.rounds))
    if now.history:
        title = tr(
            "picture|Round {round}, move {move}", round=len(position.rounds), move=len(now.history)
        )
    stock = tr("picture|Stock: {tiles}", tiles=len(now.stock))
    columns = (tr("picture|pips"), tr("picture|score"))
    shown = scene.RoundEndScene(scenes.board(tr, now.chain), hands, title, stock, columns, "")
    held = [
        tr("Seat {number} holds {tiles}.", number=number, tiles=", ".join(map(str, sorted(hand))))
        for number, hand in enumerate(now.hands, 1)
    ]
    alt = " ".join([f"{title}.", describe.chain_text(tr, now.chain), *held])
    return Picture("step.png", alt, draw_round_end, shown, is_slow=True, tr=tr)
