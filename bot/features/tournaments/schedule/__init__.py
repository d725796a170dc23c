"""When a tournament starts: reading the time, moving it, and telling people and Discord of it."""
