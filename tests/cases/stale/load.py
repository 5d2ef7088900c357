import pandas as pd


def rows(path):
    t = pd.read_csv(path)
    return t[["a", "b"]].values, t["y"].values
