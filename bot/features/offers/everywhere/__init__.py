"""Play across all of the bot's servers and chats: one more scope, whose matches live in the hands."""
