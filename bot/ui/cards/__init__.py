"""What each message says and shows: views in, plain cards out."""
