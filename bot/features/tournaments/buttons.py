"""The buttons of a tournament's message. Each takes the tournament's id, or says otherwise."""

from bot.chat.incoming.buttons import ButtonVerb

JOIN = ButtonVerb[int]("t-join")
LEAVE = ButtonVerb[int]("t-leave")
MY_MATCH = ButtonVerb[int]("t-match")
ORGANISE = ButtonVerb[int]("t-organise")
# Which page.
PAST = ButtonVerb[int]("t-history")
STANDINGS = ButtonVerb[int]("t-standings")
START = ButtonVerb[int]("t-start")
WATCH = ButtonVerb[int]("t-watch")
