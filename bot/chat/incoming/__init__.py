"""What arrives from Discord: the client, the router, commands and buttons."""
