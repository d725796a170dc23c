"""A review's pictures, each with the words that stand in for it."""

from bot.chat.outgoing.cards import Picture
from bot.computer.coaching.coach import RatedMove
from bot.computer.coaching.report import Report
from bot.engine.chain import Chain
from bot.engine.match import Match
from bot.engine.moves import Lay, Move
from bot.engine.views import SeatView
from bot.i18n.translator import Translator
from bot.wording import describe, scenes
from bot.wording.reasons import accuracy_text
from renderer import scene
from renderer.pictures import draw_round_end
from renderer.review import ChanceScene, ComparisonScene, Outcome, draw_chances, draw_comparison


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


def comparison(tr: Translator, view: SeatView, rated: RatedMove, played: Move) -> Picture:
    best, outcomes, alt = rated.analysis.best, [], []
    titles = (
        tr("picture|You: {move}", move=_title(tr, played)),
        tr("picture|Better: {move}", move=_title(tr, best)),
    )
    for title, move in zip(titles, (played, best), strict=True):
        chain = _after(view.public.chain, move)
        chance = tr("picture|{percent} to win", percent=tr.percent(rated.analysis.chances[move]))
        outcomes.append(Outcome(title, scenes.board(tr, chain), chance, isinstance(move, Lay)))
        alt.append(f"{title} ({chance}). {describe.chain_text(tr, chain)}")
    shown = ComparisonScene(outcomes[0], outcomes[1], view.hand)
    words = "\n".join([*alt, describe.hand_text(tr, view.hand)])
    return Picture("choice.png", words, draw_comparison, shown, is_slow=True, tr=tr)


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


def _title(tr: Translator, move: Move) -> str:
    return scenes.move_title(tr, move) if isinstance(move, Lay) else describe.move_label(tr, move)


def _after(chain: Chain, move: Move) -> Chain:
    return chain.lay(move) if isinstance(move, Lay) else chain
