"""Swiss and knockout pairings, and standings. Pure."""
