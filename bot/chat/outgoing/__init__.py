"""What is sent to Discord: cards, replies, kept messages, and their pacing."""
