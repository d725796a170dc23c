"""What a server's managers choose about tournaments, and the champion's role."""
