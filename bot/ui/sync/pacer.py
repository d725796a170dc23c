"""Spaces requests out, first come first served."""

import asyncio
import time


class Pacer:
    """Lets at most `per_second + burst` through in any second."""

    def __init__(self, per_second: float, burst: int) -> None:
        self._gap = 1 / per_second
        self._slack = (burst - 1) * self._gap
        self._next_turn = 0.0

    async def wait(self) -> bool:
        """Book the next free moment and sleep until it. True if that meant waiting."""
        now = time.monotonic()
        turn = max(self._next_turn, now - self._slack)
        self._next_turn = turn + self._gap
        if turn > now:
            await asyncio.sleep(turn - now)
        return turn > now
