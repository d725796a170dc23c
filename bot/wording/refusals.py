"""Refusals that several features share: private, one sentence, and saying what to do instead."""

from bot.engine.errors import Fault
from bot.i18n.translator import translatable
from bot.storage.errors import (
    DatabaseAwayError,
    DatabaseBusyError,
    DiskFullError,
    PeerAwayError,
    StorageError,
)
from bot.tables.refusals import Refusal

TABLE = translatable(
    {
        Refusal.ALREADY_PRESENT: "You already have your seat: tap **My hand** to play.",
        Refusal.ALREADY_SEATED: "You already have a seat here: the match begins when the host starts it.",
        Refusal.ALREADY_STARTED: "This match has already started: watch it, or use `/bendomino start` in another channel.",
        Refusal.AWAY: "A computer is playing your seat: tap **Take my seat back** to play on.",
        Refusal.BOT_IS_FULL: "I am hosting all the matches that I can just now: try again in a few minutes.",
        Refusal.CHANNEL_BUSY: "This channel already has a match: use `/bendomino table` to see it, or start yours in another channel or a thread.",
        Refusal.HOST_IS_HERE: "The host was here a moment ago: join their match, or try again in a few minutes.",
        Refusal.EXCLUDED: "A manager has excluded you from matches on this server: ask them to let you back in.",
        Refusal.LOBBY_CHANGED: "The seats at this table have just changed: look at the lobby and try again.",
        Refusal.LOBBY_CLOSED: "That lobby has closed: use `/bendomino start` for a new one.",
        Refusal.LOBBY_HERE: "This channel already has a lobby: use `/bendomino table` to see it, and **Join** it, or **Close** it if its host has gone quiet.",
        Refusal.MATCH_OVER: "That match is over: use `/bendomino start` for a new one.",
        Refusal.NEEDS_A_WINNER: "This match needs a winner: play on, or use `/bendomino resign`.",
        Refusal.NO_SUCH_MATCH: "I no longer have that match: use `/bendomino start` for a new one.",
        Refusal.NOT_HOST: "Only the host can do that: ask the first person in the lobby.",
        Refusal.NOT_SEATED: "You have no seat in this match: join a lobby, or play at once with `/bendomino solo` in another channel.",
        Refusal.NOT_STARTED: "This match has not started: you get your tiles when the host taps **Start**.",
        Refusal.NOT_YOUR_TURN: "It is not your turn yet: your hand will show your moves when it is.",
        Refusal.OLD_BUTTON: "That button was for an earlier move, so nothing changed: use your hand as it is now.",
        Refusal.OPPONENT_IS_BACK: "An opponent is still playing, so there is no win to claim: play on.",
        Refusal.OWN_PRACTICE: "You already have a match against the computer here: `/bendomino hand` shows it, and `/bendomino resign` ends it.",
        Refusal.PERSON_LIMIT: "You are at {limit} tables, the most for one person: finish or leave one first.",
        Refusal.REMOVED: "The host removed you from this lobby: use `/bendomino start` in another channel.",
        Refusal.RESIGNED: "You resigned this match: use `/bendomino start` for a new one.",
        Refusal.SERVER_LIMIT: "This server has {limit} open tables, the most it can have: wait for one to end.",
        Refusal.TABLE_FULL: "All four seats are taken: use `/bendomino start` in another channel or a thread.",
        Refusal.TEAMS_NEED_FOUR: "Teams need four players: wait for more, add computers, or turn teams off.",
        Refusal.TOO_FEW_PLAYERS: "A match needs two players: wait for someone to join, or tap **Add computer**.",
        Refusal.UNREADABLE: "That match's saved data is damaged, so I set it aside: use `/bendomino start` for a new one.",
    }
)

MOVE = translatable(
    {
        Fault.ROUND_OVER: "That round is over: there is nothing more to lay in it.",
        Fault.CANNOT_DRAW: "You can draw only once a turn, and only while the stock lasts: lay a tile or pass.",
        Fault.MUST_LAY: "You have a tile that can be laid, and now you must lay one: pick it from your hand.",
        Fault.MUST_DRAW: "You cannot pass while the stock has tiles: draw one first.",
        Fault.NOT_IN_HAND: "You do not hold that tile: pick one from your hand.",
        Fault.ONLY_DRAWN_TILE: "After drawing you may lay only the tile you drew: lay it or pass.",
        Fault.NO_MATCH: "That tile does not have that end's number: pick one that does.",
        Fault.NEEDS_BEND: "That tile can bend either way: add `left` or `right`.",
        Fault.WRONG_BEND: "That tile bends the other way there (right when the numbers go up, left when they go down): leave the bend out.",
        Fault.NO_FIT: "That tile matches, but its curve would run into the chain: pick another move.",
    }
)

STORAGE = translatable(
    {
        DiskFullError: "My disk is full, so that was not saved and nothing changed: tell whoever runs this bot, then try again.",
        DatabaseAwayError: "I cannot reach my database, so I could not do that. Clocks are stopped until it is back: try again in a moment.",
        DatabaseBusyError: "My database is locked by another program, so nothing changed: try again in a moment.",
        PeerAwayError: "I am restarting: if nothing happens, try again in a moment.",
        StorageError: "I could not use my database, so nothing changed: try again, and tell whoever runs this bot if it goes on.",
    }
)

NO_MATCH_HERE = translatable(
    "There is no match in this channel: use `/bendomino start`, or `/bendomino solo` to play the computer."
)
FORCED_PRIVATE = translatable(
    "Discord shows my replies here only to you, so nobody else could see a table. Ask a manager for **Use External Apps** and the right to post pictures, or play in another chat."
)
UNKNOWN_BUTTON = translatable(
    "I do not know that button: use `/bendomino table` for the current ones."
)
