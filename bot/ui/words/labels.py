"""Buttons, menus and the names of things."""

from bot.engine.moves import Action
from bot.storage.models import Pace

JOIN = "Join"
LEAVE = "Leave"
START = "Start"
RULES = "Rules"
MY_HAND = "My hand"
REMATCH = "Rematch"
REFRESH = "Refresh"
HINT = "Hint"
LEARN = "Learn by playing"
LAST_ROUND = "Last round"
REPLAY = "Replay"
GO_TO_TABLE = "Go to table"
GO_TO_HAND = "Go to hand"
COME_BACK = "Take my seat back"
AGREE_TO_STOP = "Stop match"
KEEP_PLAYING = "Keep playing"
ALERTS_OFF = "Turn alerts off"
ALERTS_ON = "Turn alerts on"
TEXT_MODE_OFF = "Turn text mode off"
TEXT_MODE_ON = "Turn text mode on"
ADD_COMPUTER = "Add computer"
REMOVE_COMPUTER = "Remove computer ({level})"
NUMBERED_TABLE = "Table {number}"
PREVIOUS = "Previous"
NEXT = "Next"
BACK = "All matches"
UNDO = "Undo"
SHARE = "Share here"
FORGET = "Delete my data"
NEW_SEASON = "Start season {season}"
CANCEL = "Cancel"
ACTIONS = {Action.DRAW: "Draw", Action.PASS: "Pass"}

LEVELS = {"easy": "Easy", "medium": "Medium", "hard": "Hard"}
PACES = {Pace.LIVE: "Live: two minutes a turn", Pace.SLOW: "Slow: a day a turn"}
TARGETS = {
    30: "To 30 points: a quick match",
    50: "To 50 points: about five rounds for two",
    100: "To 100 points: about ten rounds for two",
}
OTHER_TARGET = "To {target} points"
HOUSE_RULES_MENU = "House rules (optional)"
HOUSE_RULES = {"teams": "Teams", "two_sided": "Two-sided tiles", "single_round": "Single round"}
HOUSE_RULE_HELP = {
    "teams": "Two against two, partners opposite",
    "two_sided": "Easier, for children: you pick every bend",
    "single_round": "One round decides the match",
}

# The same colours as the seats have in pictures.
SEAT_MARKS = ("🔴", "🟡", "🟣", "⚪")
COMPUTER = "{level} computer"
NUMBERED_COMPUTER = "{level} computer {seat}"
FORGOTTEN = "A former player"
NAMELESS = "Player"
PAIR = "{one} and {other}"
THREAD_NAME = "Bendomino"
