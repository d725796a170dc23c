"""Refusals: private, one sentence, and they say what to do instead."""

from bot.engine.errors import Fault
from bot.tables.admission import TABLES_PER_PERSON, TABLES_PER_SERVER
from bot.tables.refusals import Refusal

TABLE = {
    Refusal.ALREADY_PRESENT: "You already have your seat: tap **My hand** to play.",
    Refusal.ALREADY_SEATED: "You already have a seat here: the match begins when the host starts it.",
    Refusal.ALREADY_STARTED: "This match has already started: watch it, or use `/bendomino start` in another channel.",
    Refusal.AWAY: "A computer is playing your seat: tap **Take my seat back** to play on.",
    Refusal.CHANNEL_BUSY: "This channel already has a match: use `/bendomino table` to see it, or start yours in another channel or a thread.",
    Refusal.LOBBY_CHANGED: "The computers at this table have just changed: look at the lobby and try again.",
    Refusal.MATCH_OVER: "That match is over: use `/bendomino start` for a new one.",
    Refusal.NO_SUCH_MATCH: "I no longer have that match: use `/bendomino start` for a new one.",
    Refusal.NOT_HOST: "Only the host can do that: ask the first person in the lobby.",
    Refusal.NOT_SEATED: "You have no seat in this match: join a lobby, or play at once with `/bendomino solo` in another channel.",
    Refusal.NOT_STARTED: "This match has not started: you get your tiles when the host taps **Start**.",
    Refusal.NOT_YOUR_TURN: "It is not your turn yet: your hand will show your moves when it is.",
    Refusal.OLD_BUTTON: "That button was for an earlier move, so nothing changed: use your hand as it is now.",
    Refusal.PERSON_LIMIT: f"You are at {TABLES_PER_PERSON} tables, the most for one person: finish or leave one first.",
    Refusal.SERVER_LIMIT: f"This server has {TABLES_PER_SERVER} open tables, the most it can have: wait for one to end.",
    Refusal.TABLE_FULL: "All four seats are taken: use `/bendomino start` in another channel or a thread.",
    Refusal.TEAMS_NEED_FOUR: "Teams need four players: wait for more, add computers, or turn teams off.",
    Refusal.TOO_FEW_PLAYERS: "A match needs two players: wait for someone to join, or tap **Add computer**.",
    Refusal.UNREADABLE: "That match's saved data is damaged, so I set it aside: use `/bendomino start` for a new one.",
}

MOVE = {
    Fault.ROUND_OVER: "That round is over: there is nothing more to lay in it.",
    Fault.CANNOT_DRAW: "You can draw only once a turn, and only while the stock lasts: lay a tile or pass.",
    Fault.MUST_DRAW: "You cannot pass while the stock has tiles: draw one first.",
    Fault.NOT_IN_HAND: "You do not hold that tile: pick one from your hand.",
    Fault.ONLY_DRAWN_TILE: "After drawing you may lay only the tile you drew: lay it or pass.",
    Fault.NO_MATCH: "That tile does not have that end's number: pick one that does.",
    Fault.NEEDS_BEND: "That tile can bend either way: add `left` or `right`.",
    Fault.WRONG_BEND: "That tile bends the other way there (right when the numbers go up, left when they go down): leave the bend out.",
    Fault.NO_FIT: "That tile matches, but its curve would run into the chain: pick another move.",
}

NOT_A_MOVE = "I cannot read that as a move: pick one from the list, or type it like `3-6 A`, `0-0 B left`, `draw` or `pass`."
WHICH_PLACE = "That tile can go in more than one place: pick the move from the list, or add the end, like `3-6 A`."
NO_PLACE = "You cannot lay that tile now: pick a move from the list."
NO_MATCH_HERE = "There is no match in this channel: use `/bendomino start`, or `/bendomino solo` to play the computer."
WHICH_TABLE = "You are at several tables: use this command in the channel of the one you mean."
START_IN_DM = (
    "Nobody else can join in a DM: use `/bendomino solo` here, or `/bendomino start` in a server."
)
MISSING_PERMISSIONS = "I am missing {permissions} in this channel: ask a server manager to allow that, then try again."
CHANNEL_NOT_ALLOWED = "This server keeps matches to certain channels: start yours in {channels}."
NOT_YOURS_TO_STOP = (
    "Only its players together, or someone with Manage Messages, can stop a match: ask one of them."
)
NO_HINTS = "Hints are for matches against the computer: try one with `/bendomino solo`."
NO_FINISHED_MATCH = "No match has finished in this channel yet: try again when one has."
NO_SUCH_SEASON = "This server has had no season {season}: pick one from 1 to {latest}."
NO_FINISHED_ROUND = "No round of this match has finished yet: try again when one has."
NOT_A_MANAGER = "That needs the Manage Server permission: ask someone who has it."
SEASON_ALREADY_BEGUN = "That season has already begun: use `/bendomino leaderboard` to see it."
PUZZLE_EXPIRED = "That puzzle's day is over: use `/bendomino puzzle` for today's."
PUZZLE_UNSOLVED = "There is nothing to share yet: close the ring first."
UNKNOWN_BUTTON = "I do not know that button: use `/bendomino table` for the current ones."
UNKNOWN_COMMAND = "Your Discord has an old copy of that command: restart the app and try again."
RESTARTING = "I am restarting, so nothing changed: try again in a moment."
DISK_FULL = "My disk is full, so that was not saved and nothing changed: tell whoever runs this bot, then try again."
DATABASE_BUSY = (
    "My database is locked by another program, so nothing changed: try again in a moment."
)
DATABASE_FAILED = "I could not use my database, so nothing changed: try again, and tell whoever runs this bot if it goes on."
DISCORD_FAILED = "Discord did not take my message: try again in a moment."
UNEXPECTED_AT_TABLE = "Something went wrong on my side in match {match} and has been logged. Every move is saved, and I will try again."
UNEXPECTED = (
    "Something went wrong on my side and has been logged: try again, as every saved move is safe."
)

PERMISSION_NAMES = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "embed_links": "Embed Links",
    "attach_files": "Attach Files",
    "create_public_threads": "Create Public Threads",
}
