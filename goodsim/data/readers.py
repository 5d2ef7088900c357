"""Read labelled vectors from ARFF and LIBSVM files."""

from pathlib import Path

import arff
import numpy as np
from sklearn.datasets import load_svmlight_file

from goodsim.support.errors import InputError


def read_examples(path: Path, format: str | None = None, target: str | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The features and labels of a file. An ARFF file's target is its last column unless `target` names another."""
    format = format or path.suffix.lstrip(".").lower()
    if format not in ("arff", "libsvm"):
        raise InputError(f'{path}: the format "{format}" is unknown. Set format to arff or libsvm.')
    try:
        if format == "libsvm":
            X, y = load_svmlight_file(str(path))
            return X.toarray(), y.astype(str)
        content = arff.loads(path.read_text(encoding="utf-8-sig"))
        names, cells = [name for name, _ in content["attributes"]], np.array(content["data"], dtype=object)
        column = names.index(target or names[-1])
        return np.delete(cells, column, axis=1).astype(float), cells[:, column].astype(str)
    except (ValueError, IndexError, OSError, arff.ArffException) as error:
        raise InputError(f"{path}: cannot be read as {format} ({error}). Mend the file, or set its format.") from error
