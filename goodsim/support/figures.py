"""Numbers as people read them."""


def figure(value: float, digits: int = 4) -> str:
    """With at least so many digits, and no exponent for a number such as a price."""
    return f"{value:.0f}" if 10 ** (digits - 1) <= abs(value) < 1e15 else f"{value:.{digits}g}"


def signed(value: float) -> str:
    return "+" * bool(value >= 0) + figure(value, 3)
