"""People who play the daily deal by taps, and an audit of what they saw against what is stored."""

import asyncio
import json
import random
import re
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, date, datetime

from bot.features.deal.line import PLAYER, Line
from bot.storage.models import Cause
from tests.loopback import screen
from tests.loopback.captions import TILE
from tests.loopback.leaks import tiles_shown

_SCORE = re.compile(r"Score: (\d+)")


class DailyPlayer:
    """One attempt. Like a party, they only ever repeat a command or a tap that came to nothing."""

    def __init__(self, world, channel, seed, *, copies=True, retry_seconds=3.5, double_taps=0.0):
        self.person = world.add_user()
        self.person.plays_daily = True
        self.channel = channel or self.person.dm
        self._world = world
        self._random = random.Random(seed)
        # Many choose alike for a while, so that they can be held to the same replies.
        self._copied_moves = self._random.choice((0, 10, 1000)) if copies else 0
        self._retry_seconds = retry_seconds
        self._double_taps = double_taps
        self._changed = asyncio.Event()

    @property
    def hand(self):
        """The first that they got: a repeated command may be answered twice, or after midnight."""
        own = (each for each in self.channel.messages.values() if each.reader is self.person)
        return next((each for each in own if _moves(each.shown) or _is_result(each.shown)), None)

    async def play(self, think=None):
        self.channel.watchers.append(self._changed)
        while not ((hand := self.hand) and _is_result(hand.shown)):
            if think:
                await think()
            if offered := hand and _moves(hand.shown):
                self._tap(hand, offered)
            elif not hand:
                self._world.command(self.person, self.channel, "daily")
            with suppress(TimeoutError):
                async with asyncio.timeout(self._retry_seconds):
                    while (self.hand and _moves(self.hand.shown)) == offered:
                        self._changed.clear()
                        await self._changed.wait()
        self.channel.watchers.remove(self._changed)

    def _tap(self, hand, offered):
        lays = list(filter(screen.lays_a_tile, offered)) or offered
        self._copied_moves -= 1
        chosen = lays[0] if self._copied_moves >= 0 else self._random.choice(lays)
        self._world.tap(self.person, hand, chosen)
        if self._random.random() < self._double_taps:
            self._world.tap(self.person, hand, self._random.choice(offered))


def daily_faults(players, world, sql):
    """Each is a sentence. Every one of the players should have finished."""
    lines, seen, replies = {}, defaultdict(list), {}
    for user_id, day, secret, moves, choices in sql(
        "SELECT user_id, day, secret, moves, choices FROM deal_attempts JOIN deal_days USING (day)"
    ):
        lines[user_id, date.fromordinal(day).isoformat()] = _every_step(secret, moves), choices
    for version in world.versions:
        seen[version.reader].append(version)
    taps = {(tap.user.id, tap.custom_id) for tap in world.interactions.values()}
    for player in players:
        person, end = player.person, player.hand and player.hand.shown
        if not (end and _is_result(end)):
            yield f"{person.name} never saw the end of the daily deal"
            continue
        day = screen.buttons(end, "deal-review")[0].split(":")[2]
        steps, choices = lines[person.id, day]
        faults = [
            *_wrong_moves(steps, lambda move, at=(person.id, day): _is_tapped(taps, *at, move)),
            *_other_replies(steps, replies),
            *_wrong_sights(steps, day, seen[person]),
            *_wrong_score(person, end, json.loads(choices), sql),
        ]
        yield from (f"{person.name}'s daily deal {fault}" for fault in faults)


def daily_counts(sql):
    rows = sql("SELECT day, entered_at FROM deal_scores WHERE scope_id = user_id")
    late = [at for day, at in rows if datetime.fromtimestamp(at, UTC).toordinal() > day]
    return {
        "daily deals finished": len(rows),
        "daily deals finished after midnight": len(late),
        "days of daily deals": len({day for day, _ in rows}),
    }


def _moves(version):
    return screen.moves(version, "deal-move", "deal-pick")


def _is_result(version):
    return bool(screen.buttons(version, "deal-review"))


def _is_tapped(taps, user_id, day, move):
    return (user_id, f"bd:deal-move:{day}:{move}") in taps


def _every_step(secret, moves):
    """By position, as buttons count it."""
    steps = [Line.of(secret)]
    for move in filter(None, moves.split(",")):
        (legal,) = (each for each in steps[-1].match.round.legal_moves() if str(each) == move)
        steps.append(steps[-1].after(legal))
    return {line.table.position: line for line in steps}


def _wrong_moves(steps, is_tapped):
    last = steps[max(steps)]
    if not last.is_over:
        yield "showed an end that is not stored"
    for position, (text, cause) in enumerate(last.table.log):
        if cause is Cause.CHOSEN and not is_tapped(f"{position}:{text}"):
            yield f"has a move at {position} that was never tapped"


def _other_replies(steps, replies):
    log = steps[max(steps)].table.log
    for position, line in steps.items():
        is_reply = position < len(log) and log[position].cause is Cause.COMPUTER
        if is_reply and replies.setdefault(line.position.seed, log[position]) != log[position]:
            yield f"got another reply at {position} than someone else did"


def _wrong_sights(steps, day, versions):
    """A hand shows its stored position, and no tile of the rival's or the stock's."""
    for version in versions:
        offered = [each.split(":") for each in _moves(version)]
        if not offered or offered[0][2] != day:
            continue
        position = int(offered[0][3])
        now = steps[position].match.round if position in steps else None
        if not now or {each[4] for each in offered} != set(map(str, now.legal_moves())):
            yield f"showed a position {position} that is not in its stored moves"
            continue
        known = {*map(str, now.hands[PLAYER]), *(str(each.tile) for each in now.chain.laid)}
        shown = tiles_shown(version)
        if len(pictures := screen.pictures(version)) > 1:
            # The round before is face up, so only this round's own picture can be judged.
            alt, caption = pictures[-1]
            shown = {*caption.tiles, *TILE.findall(alt)}
        if pictures and shown - known:
            yield f"showed {sorted(shown - known)} at {position}"


def _wrong_score(person, end, choices, sql):
    """Worked out again with none of the bot's code."""
    lost, at_risk = (sum(choice[at] for choice in choices) for at in (3, 4))
    due, shown = round(100 - 100 * lost / at_risk), int(_SCORE.search(screen.text(end))[1])
    if shown != due:
        yield f"showed a score of {shown} and not {due}"
    if len({tuple(choice[:2]) for choice in choices}) != len(choices):
        yield "rated a choice twice"
    for table in ("deal_scores", "deal_weeks"):
        stored = sql(f"SELECT score FROM {table} WHERE user_id = ?", person.id)
        # Their own, and that of the place unless it is their DM.
        if stored != [(due,)] * (1 if end.channel_id == person.dm.id else 2):
            yield f"has {stored} in {table} for a score of {due}"
