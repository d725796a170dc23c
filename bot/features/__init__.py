"""One folder a feature, with its commands, buttons, cards, sentences and own queries."""
