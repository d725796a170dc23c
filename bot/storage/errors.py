"""What can go wrong with the database."""


class DatabaseRefusedError(Exception):
    """The database must not be used. It was left untouched; the message says what to do."""


class StorageError(Exception):
    """A read or write failed, and nothing was changed."""


class DiskFullError(StorageError):
    pass


class DatabaseBusyError(StorageError):
    pass


class DatabaseAwayError(StorageError):
    """The server cannot be reached. A write cut off at its commit may have been kept after all."""


class DatabaseTakenError(DatabaseAwayError):
    """Another process took the database while it was away, so this one must never write again."""


class PeerAwayError(StorageError):
    """Another of the bot's processes gave no answer. It may still do what it was asked."""


class ElsewhereError(Exception):
    """The scope belongs to another process, which alone may change it and write its messages."""

    def __init__(self, scope_id: int) -> None:
        super().__init__(f"another process owns scope {scope_id}")
        self.scope_id = scope_id


class ConflictError(StorageError):
    """The match was changed after it was read, or its channel already has an open one."""


class UnreadableMatchError(Exception):
    """One match's rows make no sense. The message never quotes them, as they hold hands."""
