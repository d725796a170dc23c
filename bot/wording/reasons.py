"""The ideas, and why one move is better than another. Hints, reviews and lessons share these."""

from collections.abc import Sequence

from bot.computer.coaching.reasons import Reason, Sequel, Why
from bot.computer.student import Idea
from bot.engine.moves import Move
from bot.i18n.translator import Text, Translator, translatable
from bot.storage.reviews import Form
from bot.wording.counts import count_text
from bot.wording.describe import move_label
from bot.wording.text import lines

_ACCURACIES_LISTED = 8

IDEAS = translatable(
    {
        Idea.ROOM: "Leave little room",
        Idea.HOLD: "Know when to hold back",
        Idea.BLOCK: "Count before a block",
        Idea.SHED: "Shed heavy tiles",
        Idea.READ: "Read their draws",
        Idea.ANSWER: "Keep an answer",
        Idea.GUARD: "Guard against their block",
    }
)

# Counts stand after a colon or in brackets, where no language needs a plural for them.
_GAINS = translatable(
    {
        Why.GOES_OUT: "{better} lays your last tile: you win the round, and score your opponents' pips.",
        Why.FORCES_WIN: "With the stock empty the other hand is known, and {better} wins the round against any reply.",
        Why.WINS_MORE: "With the stock empty the other hand is known, and {better} wins more points against the best replies: {n} rather than {m}.",
        Why.LOSES_LESS: "With the stock empty the other hand is known, and {better} gives away fewer points against the best replies: {n} rather than {m}.",
        Why.UNEXPLAINED: "{better} wins more often than {worse}, for reasons that lie further ahead than a simple count.",
        Why.SHUTS_OUT: "After {better} no unseen tile fits, so they can only draw or pass until you open the table.",
        Why.SHUTS_END: "{better} shuts end {side} to them, so they are stuck unless they have one of these: {tiles}.",
        Why.CURVES: "{better} uses the curves to shut out {tiles}, so they are likelier to be stuck. Fewer unseen tiles fit: {n} rather than {m}.",
        Why.SCARCE_NUMBER: "{better} leaves a {number} at {side}, which is harder for them to follow. Fewer unseen tiles fit: {n} rather than {m}.",
        Why.FEWER_REPLIES: "{better} makes them likelier to be stuck, as fewer unseen tiles fit: {n} rather than {m}.",
        Why.STAYS_SHUT: "No unseen tile fits now, so after {better} they can only draw or pass. {worse} lets them back in.",
        Why.DRAWS_TIGHT: "A draw costs you one tile, but leaves them likelier to be stuck and to draw too, as fewer unseen tiles fit: {n} rather than {m}.",
        Why.PASSES_TIGHT: "A pass keeps the table tight, so they must find a tile or lose their turn. Fewer unseen tiles fit: {n} rather than {m}.",
        Why.SAVES_LAST_TILE: "{better} waits with your last tile, to go out later for more points.",
        Why.SAVES_OPTIONS: "{better} makes them move first, while you keep more tiles ready to lay: {n} rather than {m}.",
        Why.WAITS_IN_VAIN: "Holding back gains nothing here: {better} gives them no more room, and cuts your hand to {n}.",
        Why.BLOCKS: "{better} blocks the round while your hand looks the lighter, which would win you their pips.",
        Why.CUTS_LOSS: "{better} blocks the round. The count does not favour you, but playing on is likely to cost more.",
        Why.AVOIDS_BLOCK: "{better} buys you time to shed pips, where {worse} blocks the round on a count that does not favour you.",
        Why.BLOCKS_LATER: "{better} plays on for a safer or a bigger win than blocking at once with {worse}.",
        Why.SHEDS_MORE: "{better} leaves you less to lose if they go out or block, as it sheds more pips: {n} rather than {m}.",
        Why.RACES: "{better} cuts your hand to {m} and your pips by {n}, which here is worth more than keeping the table tight.",
        Why.READS: "The next player drew or passed with room for {tiles}, and so is unlikely to have that. After {better} fewer other tiles fit: {n} rather than {m}.",
        Why.ALWAYS_ANSWERS: "After {better} you can follow whichever tile comes next. After {worse} you would have no answer to {tiles}.",
        Why.MORE_ANSWERS: "{better} makes you less likely to be stuck, as fewer of their replies leave you with no answer: {n} rather than {m}.",
        Why.MORE_OPTIONS: "{better} makes you less likely to have to draw, as more of your own tiles fit: {n} rather than {m}.",
        Why.GUARDS: "{better} prevents a block on a count that does not favour you. After {worse} they could make it with {tiles}.",
        Why.WAITS_ON_GUARD: "Holding back prevents a block on a count that does not favour you. {worse} lets them make it with {tiles}.",
    }
)

# These give no better move away.
_FAULTS = translatable(
    {
        Idea.ROOM: "It leaves them more tiles to lay than another move would.",
        Idea.HOLD: "Compare what fits if you lay a tile with what fits if you lay none.",
        Idea.BLOCK: "One move here blocks the round: count both sides, with the stock, before you choose.",
        Idea.SHED: "It keeps more pips in your hand than another move would.",
        Idea.READ: "Another move leaves more of the numbers on which they drew or passed, and less else.",
        Idea.ANSWER: "It leaves you likelier to be stuck on your next turn than another move would.",
        Idea.GUARD: "It lets them block the round on a count that does not favour you.",
        None: "Another move does better against their best replies.",
    }
)


def reason_text(
    tr: Translator, reason: Reason, better: Move, worse: Move, mark: str = "**"
) -> Text:
    """The idea, and what the better move gains."""
    names = {"better": better, "worse": worse}
    moves = {key: f"{mark}{move_label(tr, move)}{mark}" for key, move in names.items()}
    tiles = ", ".join(map(str, reason.tiles))
    gain = tr(_GAINS[reason.why], **reason._asdict() | moves | {"tiles": tiles})
    return _under_idea(tr, reason, gain, mark)


def reason_in_full(tr: Translator, reason: Reason, better: Move, worse: Move) -> str:
    sequels = (f"-# {line}" for line in sequel_lines(tr, reason))
    return lines(reason_text(tr, reason, better, worse), *sequels)


def fault_text(tr: Translator, reason: Reason, worse: Move) -> str:
    """What is wrong with a move, for someone who is still looking for the right one."""
    return lines(
        _under_idea(tr, reason, tr(_FAULTS[reason.idea]), "**"),
        *(f"-# {_sequel(tr, *each)}" for each in reason.sequels if each[0] == worse),
    )


def sequel_lines(tr: Translator, reason: Reason) -> list[str]:
    """What can happen next, after the better move and after the other."""
    return [_sequel(tr, *each) for each in reason.sequels]


def form_text(tr: Translator, form: Form) -> str:
    idea = tr(IDEAS[Idea(form.costliest)]) if form.costliest else None
    return lines(
        accuracy_text(tr, form.accuracies[-_ACCURACIES_LISTED:]),
        idea and tr("**The idea that costs you most:** {idea}", idea=idea),
    )


def accuracy_text(tr: Translator, shares: Sequence[float]) -> str:
    return tr("**Accuracy, match by match:** {shares}", shares=" → ".join(map(tr.percent, shares)))


def _under_idea(tr: Translator, reason: Reason, text: Text, mark: str) -> Text:
    if reason.idea is None:
        return text
    return Text(f"{mark}{tr(IDEAS[reason.idea])}{mark} · {text}")


def _sequel(tr: Translator, move: Move, sequel: Sequel) -> str:
    label = move_label(tr, move)
    if sequel.block:
        return tr(
            "{move} blocks the round. {count}", move=label, count=count_text(tr, sequel.block)
        )
    if not sequel.replies:
        return tr("After {move}, nobody else can lay.", move=label)
    tiles = ", ".join(map(str, sequel.replies))
    return tr("After {move}, they could lay: {tiles}", move=label, tiles=tiles)
