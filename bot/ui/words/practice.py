"""The daily puzzle and the lesson."""

from bot.puzzles.lesson import Topic

PUZZLE_TITLE = "## Puzzle of {day}\n-# {stars} · it gets harder from Monday to Sunday"
PUZZLE_TASK = "**Close the ring:** lay tiles until ends A and B meet. There is one way to do it, and you will not need every tile."
PUZZLE_STUCK = "**None of your tiles can be laid now.** Tap Undo and try another way."
PUZZLE_SOLVED = "**💍 You closed the ring!** The next puzzle comes <t:{tomorrow}:R>."
PUZZLE_DONE_BEFORE = "-# You have solved this one. Playing it again changes nothing."
PUZZLE_STREAK = "🔥 Streak: {days}"
SHARE_LINE = "Bendomino puzzle {day} {stars} 💍 solved with {undos} · 🔥 {days}"
SHARED = "**{name}**: {line}"
DAYS = ("1 day", "{count} days")
UNDOS = ("1 undo", "{count} undos")

LESSON_TITLE = "## Learn Bendomino · {step} of {steps}"
TASKS = {
    Topic.MATCH: "The chain has two ends, **A** and **B**. A tile must **match** an end's number.\n**End B shows 4. Tap the tile that matches.**",
    Topic.FIT: "Tiles are curved: they bend **right** when the numbers go up, and **left** when they go down.\n**Both your tiles match the 2 at B, but only one fits. Which?**",
    Topic.DOUBLE: "A double's numbers go neither up nor down, so **you choose its bend**.\n**Lay 5-5 at B, bending whichever way you like.**",
    Topic.RING: "Now and then the two ends come face to face.\n**Find the tile that matches both, and close the ring.**",
}
PRAISE = {
    Topic.MATCH: "**That is it.** 4 meets 4, and end B now shows 2.",
    Topic.FIT: "**It fits.** From 2 up to 5 bends right, into free space. From 2 down to 1 would have bent left, into the chain.",
    Topic.DOUBLE: "**Good.** A bend can open the way for your own tiles, or shut it for others.",
    Topic.RING: "**💍 A ring!** It ends the round, and fewest pips wins. More often you win by laying your last tile, and if you cannot lay one, you draw.\nYou are ready: try `/bendomino solo`.",
}
NOT_A_RING = "That tile can be laid, but it leaves the ring open: try the other one."
MISTAKE = "❌ {reason}"
