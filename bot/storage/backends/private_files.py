"""Files that hold the bot's data: only their owner reads them, and no half copy is left behind."""

import asyncio
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import filelock

T = TypeVar("T")

_SCRATCH = ".bendomino-scratch-"


def make_private(path: Path) -> None:
    # It may be missing, another user's, or on a disk that has no modes.
    with suppress(OSError):
        path.chmod(path.stat().st_mode & 0o700)


def hand_over(path: Path, database: Path) -> None:
    """What root makes for a database goes to its owner, or the bot could not open it."""
    # Nobody else may give a file away, and Windows has no chown.
    with suppress(OSError, AttributeError):
        owner = (database if database.exists() else database.resolve().parent).stat()
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def lock_for(path: Path) -> filelock.BaseFileLock:
    # The system drops the lock when its process dies.
    return filelock.FileLock(
        f"{path.resolve()}.lock", mode=0o600, blocking=False, thread_local=False, is_singleton=True
    )


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Locked while in use, so that `sweep` can tell one whose process was killed."""
    sweep(parent)
    # The lock would otherwise create a folder that was only misspelt.
    folder = parent.resolve(strict=True) / f"{_SCRATCH}{secrets.token_hex(8)}"
    try:
        with lock_for(folder):
            folder.mkdir(mode=0o700)
            yield folder
    finally:
        _remove(folder)


def sweep(parent: Path) -> None:
    for folder in parent.glob(f"{_SCRATCH}{'?' * 16}"):
        lock = lock_for(folder)
        with suppress(OSError):
            if not lock.is_locked:
                lock.acquire()
                lock.release()
                _remove(folder)


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """A place to write, which takes the name `path` only once it is whole and on the disk."""
    path = path.resolve()
    with scratch_folder(path.parent) as folder:
        partial = folder / "partial.db"
        yield partial
        make_private(partial)
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(path)


async def in_thread(work: Callable[[], T]) -> T:
    """A thread cannot be cancelled, so it is waited for: its files must not be removed under it."""
    running = asyncio.ensure_future(asyncio.to_thread(work))
    try:
        return await asyncio.shield(running)
    finally:
        await asyncio.wait([running])


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    Path(f"{folder}.lock").unlink(missing_ok=True)
