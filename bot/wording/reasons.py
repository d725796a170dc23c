"""Why one move is better than another, in a sentence. Hints and reviews share these."""

from bot.computer.coaching.reasons import Reason, Why
from bot.engine.moves import Move
from bot.i18n.translator import Text, Translator, translatable
from bot.wording.describe import move_label

# Counts stand after a colon or in brackets, where no language needs a plural for them.
_SENTENCES = translatable(
    {
        Why.GOES_OUT: "{better} lays your last tile and wins the round.",
        Why.FORCES_WIN: "With the stock empty the other hand is known, and {better} wins the round against any reply.",
        Why.WINS_MORE: "With the stock empty the other hand is known, and {better} wins more points against the best replies: {n} rather than {m}.",
        Why.LOSES_LESS: "With the stock empty the other hand is known, and {better} gives away fewer points against the best replies: {n} rather than {m}.",
        Why.BLOCKS: "{better} blocks the round, so fewest pips wins, and your hand adds up to {n}.",
        Why.AVOIDS_BLOCK: "{better} keeps the round going, where {worse} blocks it while your hand adds up to {m}.",
        Why.SAVES_LAST_TILE: "{better} waits with your last tile, which may win more points later.",
        Why.LEAVES_NOTHING: "After {better}, none of the tiles that you cannot see fits, so nobody else can lay.",
        Why.SHUTS_NUMBER: "{better} leaves the others no {n} that fits.",
        Why.RESERVES: "{better} leaves an end where your {tile} fits and no hidden tile does.",
        Why.HOLDS_RESERVE: "Your {tile} can wait, as it fits an end where no hidden tile does, and {worse} gives that up.",
        Why.PASSED_OVER: "{better} leaves only places that the next player has already drawn or passed on.",
        Why.HELPS_PARTNER: "{better} leaves room for more tiles that your partner may hold: {n} rather than {m}.",
        Why.KEEPS_PLAYABLE: "{better} leaves your {tile} playable, where {worse} leaves you nothing that fits.",
        Why.FEWER_REPLIES: "{better} leaves room for fewer of the hidden tiles: {n} rather than {m}.",
        Why.ALWAYS_ANSWERS: "After {better} you can lay again whichever tile comes next, and after {worse} you may not.",
        Why.MORE_ANSWERS: "After {better} you can follow more of the tiles that may come next: {n}% of them rather than {m}%.",
        Why.SHEDS_DOUBLE: "{better} gets rid of a double, which only one number lets you lay.",
        Why.SHEDS_PIPS: "{better} leaves fewer pips in your hand: {n} rather than {m}.",
        Why.MORE_OPTIONS: "{better} leaves more of your own tiles playable: {n} rather than {m}.",
        Why.KEEPS_NUMBER: "{better} keeps a {n} in your hand, where {worse} gives up your last one.",
        Why.LAYS_INSTEAD: "{better} takes you a tile nearer to going out, and {worse} does not.",
        Why.FORCES_LAY: "After {better} everyone has passed, so the next player who can lay a tile has to.",
        Why.TAKES_LAST: "{better} takes the last tile of the stock, so nobody else can draw.",
        Why.KEEPS_TILE: "{better} leaves both ends as they are, and keeps your {tile} for later.",
        Why.MORE_ROOM: "{better} leaves more of the four bends at the ends free: {n} rather than {m}.",
        Why.LESS_ROOM: "{better} leaves fewer of the four bends at the ends free: {n} rather than {m}.",
        Why.OWN_NUMBER: "{better} leaves a {n} open, and your hand holds that number.",
        Why.UNEXPLAINED: "The expert rates {better} above {worse}, though no simple fact sets them apart.",
    }
)


def reason_text(
    tr: Translator, reason: Reason, better: Move, worse: Move, mark: str = "**"
) -> Text:
    names = {"better": better, "worse": worse}
    moves = {key: f"{mark}{move_label(tr, move)}{mark}" for key, move in names.items()}
    return tr(_SENTENCES[reason.why], n=reason.n, m=reason.m, tile=reason.tile, **moves)
