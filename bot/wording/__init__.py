"""Sentences, scenes and buttons about matches that several features share."""
