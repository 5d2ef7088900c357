from helpers.util import COL  # helpers/ has no __init__.py


def apart(x, z):
    return abs(x[COL] - z[COL])
