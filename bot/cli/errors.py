"""How a subcommand gives up."""


class CommandError(Exception):
    """Printed without a traceback, with exit status 1. The message says what to do."""
