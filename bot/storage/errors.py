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


class ConflictError(StorageError):
    """The match was changed after it was read, or its channel already has an open one."""


class UnreadableMatchError(Exception):
    """One match's rows make no sense. The message never quotes them, as they hold hands."""
