"""Which of two classes is the positive one, that scores such as recall are about."""

from typing import Any

import numpy as np

from goodsim.data.formats.table import listed, quoted
from goodsim.data.spellings import identity
from goodsim.support.arrays import Floats, natural_order
from goodsim.support.errors import InputError

_YES, _NO = {"1.0", "true", "yes"}, {"0.0", "false", "no"}
#: A letter alone may stand for anything, such as a base, so these count only as a pair.
_INITIALS = ({"y", "n"}, {"t", "f"})


def positive_class(y: np.ndarray, weights: Floats | None = None, named: Any = None) -> Any:
    """The `named` class; or else 1, true or yes; or else the rarer; or else the later. None unless there are two."""
    values, codes = np.unique(y, return_inverse=True)
    if len(values) != 2:
        if named is None:
            return None
        raise InputError(f"positive: it picks one of two classes, and there are {len(values)}. Leave it out.")
    order = natural_order(values)[::-1]
    classes, sizes = values[order].tolist(), np.bincount(codes, weights)[order]
    if named is not None:
        return _called(named, classes)
    spellings = [identity(str(label), exact=False) for label in classes]
    affirming = {"y", "t"} if set(spellings) in _INITIALS else _YES
    return classes[min((0, 1), key=lambda at: (spellings[at] not in affirming, sizes[at]))]


def _called(name: Any, classes: list[Any]) -> Any:
    for exact in (True, False):
        # YAML reads a bare yes or no as a bool.
        wanted = (_YES if name else _NO) if isinstance(name, bool) else {identity(str(name), exact)}
        if len(found := [label for label in classes if identity(str(label), exact) in wanted]) == 1:
            return found[0]
    raise InputError(f"positive: {quoted(str(name))} is not a class. Give one of {listed(sorted(map(str, classes)))}.")
