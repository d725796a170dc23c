"""Every sentence that a player reads, whole, so that each can be translated."""
