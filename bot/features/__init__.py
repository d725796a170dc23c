"""One folder for each feature, none of which imports another. Private."""
