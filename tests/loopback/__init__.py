"""A stand-in for Discord on 127.0.0.1, and people to play the real process through it."""
