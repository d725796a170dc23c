"""The pieces that pictures are put together from."""
