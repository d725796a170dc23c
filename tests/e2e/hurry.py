"""Spares the simulator and discord.py work and waiting that change nothing that a test can see."""

import asyncio
import pickle
import time
from types import SimpleNamespace

import aiosqlite
import discord
from simcord import _runtime, _settlement

_IDLE_SECONDS, _MOST_WAITS = 0.008, 10
# Days of timers may take longer than one tap is given.
_ADVANCE_SECONDS = 100
# SQLAlchemy makes these calls around each statement.
_CURSOR_CALLS = ("cursor", "fetchall", "close")


def copy_quickly(monkeypatch):
    """The simulator copies each message a dozen times, and `deepcopy` is the slowest way."""

    def copied(value):
        return pickle.loads(pickle.dumps(value))

    for module in ("results", "components"):
        monkeypatch.setattr(f"simcord.{module}.deepcopy", copied)
    for module in ("gateway", "http.router"):
        monkeypatch.setattr(f"simcord.{module}.copy", SimpleNamespace(deepcopy=copied))


def track_less(monkeypatch):
    """The simulator tracks each task, and so need not track each of its steps too."""
    track = _runtime._track_callback

    def track_others(work, schedule, callback, arguments, *, when, context, **rest):
        if when is None and isinstance(getattr(callback, "__self__", None), asyncio.Task):
            return schedule(callback, *arguments, context=context)
        return track(work, schedule, callback, arguments, when=when, context=context, **rest)

    monkeypatch.setattr(_runtime, "_track_callback", track_others)


def run_sqlite_here(monkeypatch):
    """Handing each call to a thread and back costs more than SQLite's own work."""

    async def execute(_, call, *arguments, **options):
        if call.__name__ not in _CURSOR_CALLS:
            # Others still get their turn between two statements.
            await asyncio.sleep(0)
        return call(*arguments, **options)

    monkeypatch.setattr(aiosqlite.Connection, "_execute", execute)


def translate_no_commands(monkeypatch):
    """Or each start would ask for every name in each of Discord's 30 languages."""

    async def set_none(*_):
        pass

    monkeypatch.setattr(discord.app_commands.CommandTree, "set_translator", set_none)


class Settling:
    """How the simulator waits for the bot after each tap.

    By itself it looks at every task whenever one ends, and sits through short timers in real time.
    """

    def __init__(self, env, monkeypatch):
        self._env = env
        self._skipped = 0.0
        ours = {"wait": self._wait, "sleep": self._sleep}
        monkeypatch.setattr("simcord.env.asyncio", SimpleNamespace(**vars(asyncio) | ours))
        self._monotonic, self._advance_to = time.monotonic, env._advance_to
        monkeypatch.setattr("simcord._dpy_internals._REAL_MONOTONIC", self._real_time)
        # Its own imports a module at each call.
        monkeypatch.setattr("simcord._dpy_internals._clock_monotonic", self._callers_time)
        monkeypatch.setattr(env, "_advance_to", self._advance_patiently)

    def _real_time(self):
        return self._monotonic() + self._skipped

    def _callers_time(self):
        env = _runtime._selected_env(driver=False)
        return env._virtual_time if env else self._real_time()

    async def _advance_patiently(self, target, deadline):
        await self._advance_to(target, deadline + _ADVANCE_SECONDS)

    async def _wait(self, tasks, timeout, return_when=None):  # noqa: ASYNC109
        # Only its polls ask for the first to end.
        if return_when is None:
            return await asyncio.wait(tasks, timeout=timeout)
        if self._skip_to_next_timer():
            return None
        loop, work = self._env._loop, self._env._work
        # While the bot is at work there is nothing to look at, but the simulator has a deadline.
        for _ in range(_MOST_WAITS):
            await asyncio.wait(tasks, timeout=min(timeout, _IDLE_SECONDS))
            tasks = [task for task in work.tasks if not task.done()]
            if not (tasks and loop._ready):
                break
        return None

    async def _sleep(self, seconds):
        has_work = not seconds or self._env._loop._ready or self._skip_to_next_timer()
        await asyncio.sleep(0 if has_work else min(seconds, _IDLE_SECONDS))

    def _skip_to_next_timer(self):
        """Only if nothing else can happen: no task waits for a thread, a socket or a lock."""
        loop, work, state = self._env._loop, self._env._work, self._env._settlement_state()
        if loop._ready or work.executors or state.advancing:
            return False
        now = loop.time()
        if not all(_settlement._is_parked(state, task, now) for task in work.tasks):
            return False
        due = min((each.when() for each in loop._scheduled if not each.cancelled()), default=now)
        if not 0 < due - now < self._env.settle_timeout:
            return False
        self._skipped += due - now
        return True
