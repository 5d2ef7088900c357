"""One model for one's own data: fit it, save it, load it, predict with it and read it."""
