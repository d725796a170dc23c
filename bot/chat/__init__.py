"""What all features need of Discord. Private, like every package here."""
