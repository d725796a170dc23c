"""Two moves from one position, drawn side by side, with the words that stand in for that."""

from bot.chat.outgoing.cards import Picture
from bot.computer.coaching.ratings import Analysis
from bot.engine.moves import Lay, Move
from bot.engine.views import SeatView
from bot.i18n.translator import Translator
from bot.wording import describe, scenes
from renderer.review import ComparisonScene, Outcome, draw_comparison


def comparison(
    tr: Translator,
    view: SeatView,
    analysis: Analysis,
    played: Move,
    other: Move,
    *,
    is_of_best_line: bool = False,
) -> Picture:
    titles = (
        tr("picture|You: {move}", move=_title(tr, played)),
        tr("picture|Best line: {move}", move=_title(tr, other))
        if is_of_best_line
        else tr("picture|Better: {move}", move=_title(tr, other)),
    )
    outcomes, alt = [], []
    for title, move in zip(titles, (played, other), strict=True):
        chain = view.public.chain.lay(move) if isinstance(move, Lay) else view.public.chain
        chance = tr("picture|{percent} to win", percent=tr.percent(analysis.chances[move]))
        outcomes.append(Outcome(title, scenes.board(tr, chain), chance, isinstance(move, Lay)))
        alt.append(f"{title} ({chance}). {describe.chain_text(tr, chain)}")
    shown = ComparisonScene(outcomes[0], outcomes[1], view.hand)
    words = "\n".join([*alt, describe.hand_text(tr, view.hand)])
    return Picture("choice.png", words, draw_comparison, shown, is_slow=True, tr=tr)


def _title(tr: Translator, move: Move) -> str:
    return scenes.move_title(tr, move) if isinstance(move, Lay) else describe.move_label(tr, move)
