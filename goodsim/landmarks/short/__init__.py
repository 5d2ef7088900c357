"""Short landmarks: each names at most three columns, so that its text is all of it."""
