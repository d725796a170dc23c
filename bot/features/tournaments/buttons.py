"""The buttons of a tournament's message. Each takes the tournament's id, or says otherwise."""

from bot.chat.incoming.buttons import ButtonVerb

# Takes the match that was missed, by which it finds its way from a DM.
COME_BACK = ButtonVerb[int]("t-back")
JOIN = ButtonVerb[int]("t-join")
LEAVE = ButtonVerb[int]("t-leave")
MOVE = ButtonVerb[int]("t-move")
MY_MATCH = ButtonVerb[int]("t-match")
ORGANISE = ButtonVerb[int]("t-organise")
# Which page.
PAST = ButtonVerb[int]("t-history")
PING = ButtonVerb[int]("t-ping")
STANDINGS = ButtonVerb[int]("t-standings")
START = ButtonVerb[int]("t-start")
START_SOON = ButtonVerb[int]("t-soon")
WATCH = ButtonVerb[int]("t-watch")
