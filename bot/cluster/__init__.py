"""Shards, peers and forwarding: all that one process on SQLite never needs."""
