"""A saved model knows the user's columns, and takes a data frame of them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from goodsim import LandmarkClassifier, load_model
from goodsim.data.labelled import read_labelled
from goodsim.data.spec import Dataset
from goodsim.models.fitting import fit_model
from goodsim.models.storage import save_model
from goodsim.protocol.method import Method
from goodsim.support.errors import InputError

SAMPLES = Path(__file__).parents[1] / "samples"


def test_a_model_of_fit_has_the_columns_of_one_fitted_on_the_frame(tmp_path):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"age": rng.uniform(10, 70, 80).round(1), "region": rng.choice(["north", "south", "east"], 80)})
    y = np.where((X.age > 40) & (X.region == "north"), "leaves", "stays")
    X.assign(y=y).to_csv(path := tmp_path / "rows.csv", index=False)
    method = Method(estimator="goodsim:LandmarkClassifier", params={"n_landmarks": 2})
    save_model(fit_model(read_labelled(Dataset(file=str(path)), {"file": path}), "few", method), tmp_path / "m")
    model, columns = load_model(tmp_path / "m"), LandmarkClassifier(2).fit(X, y).columns_
    assert (model.classifier.columns_.slots, model.classifier.columns_.names) == (columns.slots, ["age", "region"])
    for frame in (X, X.assign(note="spare").iloc[:, ::-1], pa.Table.from_pandas(X)):
        assert model.predict(frame).tolist() == model.predict_file(path).tolist()
        assert model.classes_[model.predict_proba(frame).argmax(axis=1)].tolist() == model.predict(X).tolist()
    with pytest.raises(InputError, match='X: there is no column "region"'):
        model.predict(X[["age"]])


@pytest.mark.parametrize("name", ["landmarks-v3", "table-v1", "words-v1"])
def test_a_stored_model_answers_a_frame_as_it_does_the_file(name):
    model, path = load_model(SAMPLES / f"{name}.model"), SAMPLES / f"{name}.csv"
    assert model.predict(pd.read_csv(path)).tolist() == model.predict_file(path).tolist()


def test_a_stored_landmark_model_gains_the_users_columns():
    model = load_model(SAMPLES / "landmarks-v3.model")
    assert model.classifier.columns_.names == model.schema.names
    assert model.classifier.attention_.shape[1] == len(model.schema.names)
    np.testing.assert_allclose(model.classifier.attention_.sum(axis=1), 1)
