"""Leaderboards, statistics, history, preferences and a server's settings."""

from bot.features.standings.board_queries import Order

BOARD_TITLE = "## Leaderboard\n-# {board} · {period} · {order}"
PAGE = "-# Page {page} of {pages}"
BOARD_PEOPLE = "Matches among people"
BOARD_LEVEL = "Against the {level} computer"
ORDERS = {Order.RATING: "By rating", Order.WINS: "By wins", Order.POINTS: "By points"}
ALL_TIME = "All time"
THIS_MONTH = "This month"
SEASON = "Season {season}"
STANDING = "{rank}\\. **{name}**\n-# {wins} · {matches} · {rate:.0%} · {points}"
RATED_STANDING = (
    "{rank}\\. **{name}** · rating {rating}\n-# {wins} · {matches} · {rate:.0%} · {points}"
)
OWN_STANDING = "**You**\n{standing}"
NOT_ON_BOARD = "-# You are not on this board yet."
EMPTY_BOARD = "Nobody is on this board yet. Finish a match to be first."
WINS = ("1 win", "{count} wins")
MATCHES = ("1 match", "{count} matches")

STATS_TITLE = "## {name}"
NO_STATS = "No finished matches here yet."
STATS_RATING = "**Rating:** {rating}"
STATS_RECORD = "**{board}:** {wins} in {matches} ({rate:.0%})"
STATS_STREAKS = "**Winning streak:** {streak} now, {best} at best"
STATS_BEST_ROUND = "**Best round:** {points}"
STATS_RINGS = "**Rings closed:** {rings}"
HEAD_TO_HEAD = "**Against you:** {matches}. They came out ahead in {ahead}, you in {behind}."
NEVER_MET = "**Against you:** no matches yet."

HISTORY_TITLE = "## Past matches"
NO_HISTORY = "No finished matches here yet. `/bendomino start` opens a table."
HISTORY_LINE = "**{number}.** <t:{at}:d> {scores}"
HISTORY_SCORE = "{name} {points}"
HISTORY_WINNER = "🏆 **{name}** {points}"
HISTORY_MENU = "Open a match"
HISTORY_OPTION = "Match {number}: {scores}"
ROUND_MENU = "Watch another round"
ROUND_OPTION = "Round {round}"
PAST_MATCH = "## Match of <t:{at}:D>\n-# {rules}"
EXPORT = "The record of this channel's last finished match. `bendomino replay` reads it."

SETTINGS_TITLE = "## Your settings"
ALERTS = {
    True: "**Turn alerts are on.** You get one notification when a table is waiting for you.",
    False: "**Turn alerts are off.** Your clock still runs.",
}
TEXT_MODE = {
    True: "**Text mode is on.** Your hand describes the board in words, for a screen reader.",
    False: "**Text mode is off.** Turn it on to have the board in words, for a screen reader.",
}

FORGET_QUESTION = """## Delete your data?
On every server, this deletes your name, results, ratings, puzzle streak and settings, and you leave any match you are in. Other players keep their results, with you as "A former player". Messages already posted stay in Discord.
**This cannot be undone.**"""
FORGOTTEN = "Your data is deleted. You are welcome to play again at any time."
CANCELLED = "Cancelled: nothing changed."

SERVER_SETTINGS = """## Bendomino on this server
**Default match:** to {target} points. {pace}.
**Channels:** {channels}
**Threads:** {threads}
**Season:** {season}"""
EVERY_CHANNEL = "matches may start anywhere."
OWN_THREAD = {
    True: "each match opens its own thread. I need the Create Public Threads permission for that.",
    False: "matches are played in the channel. To open a thread for each, I need the Create Public Threads permission.",
}
TOO_MANY_CHANNELS = "At most {limit} channels can be listed: remove one first."
SEASON_QUESTION = "## Start season {season}?\nThe leaderboard and ratings begin afresh. Nothing is deleted: `/bendomino leaderboard season:{old}` keeps showing the old board."
SEASON_BEGUN = (
    "Season {season} has begun. `/bendomino leaderboard season:{old}` shows the old board."
)
