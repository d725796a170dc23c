"""Rids a SQLite database's files of what was deleted from it.

secure_delete overwrites a row, but only in the newest pages of the write-ahead log. The older
pages go when the log is emptied, which no reader may be in the way of.
"""

import sqlite3
import threading
from pathlib import Path

from bot.storage.backends.sqlite_files import connect

_AGAIN_SECONDS = 2.0


class Eraser:
    """Its methods block, so call them in a thread."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._turn = threading.Lock()
        self._closed = threading.Event()
        self._retrying = threading.Thread(target=self._retry, name="eraser", daemon=True)
        self.is_waiting = False

    def erase(self) -> None:
        """Now if it can be done, and else once the reader has gone."""
        with self._turn:
            self.is_waiting = not self._empty_log()
            if self.is_waiting and self._retrying.ident is None:
                self._retrying.start()

    def close(self) -> None:
        self._closed.set()
        if self._retrying.is_alive():
            self._retrying.join()
        if self.is_waiting:
            self._empty_log()

    def _retry(self) -> None:
        while not self._closed.wait(_AGAIN_SECONDS):
            if self.is_waiting:
                self.erase()

    def _empty_log(self) -> bool:
        try:
            # It waits for nobody, as every write would wait with it.
            with connect(self._path, "rw", timeout=0) as connection:
                # The first does the copying, and lets writes go on meanwhile.
                connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
                return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        except sqlite3.Error:
            return False
