"""Arrays in; a solution and its duality gap out."""
