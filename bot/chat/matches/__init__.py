"""Brings the messages of each match up to date, whatever fails on the way."""
