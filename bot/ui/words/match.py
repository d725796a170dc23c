"""The lobby, the table and the hand."""

from bot.engine.round import Ending
from bot.storage.models import Status

LOBBY_TITLE = "## Bendomino\nDominoes with curved tiles: a tile must **match** an end's number and **fit** on the table."
LOBBY_SEAT = "{mark} {name}"
LOBBY_HOST = "{mark} {name} (host)"
LOBBY_TEAM = "{seat} · team {team}"
LOBBY_WAITING = "Tap **Join** to play. There are seats for 2 to 4."
LOBBY_READY = "Tap **Join** to play. {host} taps **Start** when everyone is in."
LOBBY_FULL = "The table is full. {host} taps **Start** to deal."
LOBBY_IN_THREAD = "{name} opened a Bendomino table in {thread}. Go there to join."
PICK_LEVEL = "How strong should the computer be?\n-# Easy suits a child, medium a casual player, and hard beats most people. None can see your tiles."
COMPUTER_ADDED = "Added a computer ({level}). Tap **Start** in the lobby when you are ready."
TO_TARGET = "First to {target}"

TITLE = "### Bendomino · round {round}"
SEAT = "{mark} {number} **{name}** · {points} · {tiles}"
SEAT_AWAY = "{seat} · away, a computer plays"
POINTS = ("1 point", "{count} points")
TILES = ("1 tile", "{count} tiles")
STOCK = "Stock: {tiles}"
TURN_OF = "{mark} **{name}** to play. Time is up <t:{deadline}:R>."
THINKING = "{mark} **{name}** is thinking…"
WHERE_TO_PLAY = "-# Play from your DMs, or tap **My hand**."
WANTS_STOP = "**{names}** asked to stop this match unscored. It stops if every player agrees."

OPENED = "{name} opened with {tile}."
LAID = "{name} laid {tile} at {side}."
DREW = "{name} drew a tile."
DREW_AND_LAID = "{name} drew a tile and laid {tile} at {side}."
DREW_AND_PASSED = "{name} drew a tile and passed."
PASSED = "{name} passed."
TIMED_OUT = "Time ran out: {turn}"
YOU = "You"
YOU_KEPT = "You drew {tile} and passed."
YOU_HAD_TO_KEEP = "You drew {tile}, which could not be laid, so I passed for you."
YOU_DREW_AND_HAD_TO_PASS = "You drew a tile that could not be laid, so I passed for you."
YOU_HAD_TO_PASS = "You had no move and the stock is empty, so I passed for you."

ROUND_TITLE = "### Round {round} is over"
ROUND_ENDINGS = {
    Ending.OUT: "{name} has laid every tile.",
    Ending.RING: "💍 {name} closed the ring, so the stock was dealt out and fewest pips wins.",
    Ending.NOTHING_FITS: "No tile left could be laid, so the stock was dealt out and fewest pips wins.",
    Ending.ALL_PASSED: "Everyone passed, so fewest pips wins.",
}
HAND_PIPS = "{mark} {name}: {sum} pips"
HAND_WENT_OUT = "{mark} {name}: no tiles left"
ROUND_SCORED = "**{names}** scored **{sum}**."
ROUND_TIED = "It is a tie for fewest pips, so nobody scored."
NEW_SCORES = "Scores: {scores}"

MATCH_WON = "## 🏆 {names} won the match"
MATCH_TIED = "## The match is a tie"
FINAL_SEAT = "{place}\\. {mark} **{name}** · {points}"
FINAL_AWAY = "{seat} · away at the end"
FINAL_RATING = "{seat} · rating {rating} ({change:+d})"
PROVISIONAL_RATING = "{rating}?"
PROVISIONAL_NOTE = "-# A rating with ? is provisional: fewer than {matches} rated matches."
ROUNDS_WON = "-# {names} won {won} of {rounds}: {sum}"
ROUNDS = ("1 round", "{count} rounds")
CLOSED = {
    Status.STOPPED: "### Bendomino\nThis match was stopped, and is not scored.",
    Status.DESERTED: "### Bendomino\nEveryone has left, so this table is closed and nothing is scored.",
    Status.EXPIRED: "### Bendomino\nNobody started this match, so the lobby closed.",
    Status.UNREACHABLE: "### Bendomino\nI can no longer post in this match's channel, so it has ended unscored.",
    Status.UNREADABLE: "### Bendomino\nThis match's saved data was damaged, so it has ended unscored.",
}
PLAY_AGAIN = "-# `/bendomino start` opens a new table, and `/bendomino solo` plays the computer."

HAND_AT = "-# Bendomino in {channel} · round {round} · {rules}"
HAND_IN_DM = "-# Bendomino · round {round} · {rules}"
WAITING_FOR = "**Waiting for {name}**"
YOU_ARE_AWAY = (
    "**A computer is playing your seat.** You will be placed last unless you take it back."
)
YOUR_SEAT = "{seat} (you)"
YOUR_TILES = "Your tiles: {tiles}"
PICK_MOVE = "**Your turn: tap a move.** Time is up <t:{deadline}:R>."
PICK_DRAWN = "**Your turn: you drew {tile}. Lay it, or pass.** Time is up <t:{deadline}:R>."
MUST_DRAW = "**Your turn: no tile can be laid, so tap Draw.** Time is up <t:{deadline}:R>."
COLLIDES = "❌ {tiles} would match at {side}, but bending {bend} runs into the chain."
WRONG_RING = "❌ {tiles} would match at {side}, but bending {bend} meets end {other}, which needs a {number}."
CLOSES_RING = "It closes the ring."
LEADS_TO = "{move} bends {bend} and leaves a {number}."
HINT = "The hard computer would choose **{move}**."
YOUR_TABLES = "You are at several tables. Which hand do you want?"
YOUR_TABLE = "{number}\\. {channel}"
YOUR_TABLE_ON_TURN = "{number}\\. {channel}: **your turn**"

DMS_CLOSED = "I cannot send you DMs, and that is fine: tap **My hand** to play this match."
DMS_CLOSED_IN_CHANNEL = (
    "{mention} I cannot send you DMs, and that is fine: tap **My hand** to play this match."
)
ALERT = "It is your turn at Bendomino in {channel}. Time is up <t:{deadline}:R>."
ALERT_HERE = "{mention} it is your turn at Bendomino. Time is up <t:{deadline}:R>."
HERE_IT_IS = "Here it is."
LEFT_LOBBY = "You left the lobby."
LEFT_MATCH = (
    "You left, and a computer has your seat. You will be placed last unless you take it back."
)
LEFT_AND_ENDED = "You left, and that ended the match unscored."
STOPPED = "The match is stopped, and is not scored."
STOP_ASKED = "I have asked the others. The match stops, unscored, if they all agree."

RULES = """## How to play
Be first to lay all your tiles, and score the pips left in everyone else's hand.
**1. Match.** Lay a tile at end A or B. It must show that end's number.
**2. Fit.** Tiles are curved. A tile bends **right** if its numbers go up and **left** if they go down; a double goes either way. It may not run into the chain.
**3. Or draw** one tile, which you may lay at once.
If nothing more can be laid, or the two ends meet in a ring, the stock is dealt out and fewest pips wins the round."""
RULES_FOOTER = """-# Your hand has a button for each legal move, so you cannot go wrong.
-# Bendomino was designed by Thierry Denoual and is published by Blue Orange. This bot is unofficial."""
