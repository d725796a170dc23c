"""The subcommands that work on records and computers, and need neither a token nor a database."""
