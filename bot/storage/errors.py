"""What can go wrong with the database."""


class DatabaseRefusedError(Exception):
    """The file must not be used. It was left untouched; the message says what to do."""


class StorageError(Exception):
    """A read or write failed, and nothing was changed."""


class DiskFullError(StorageError):
    pass


class DatabaseBusyError(StorageError):
    pass


class ConflictError(StorageError):
    """The match was changed after it was read, or its channel already has an open one."""


class UnreadableMatchError(Exception):
    """One match's rows make no sense. The message never quotes them, as they hold hands."""
