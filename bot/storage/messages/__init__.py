"""What the bot remembers of the messages that it has sent."""
