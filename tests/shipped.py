"""The config that ships with the project."""

from pathlib import Path

from goodsim.planning.config import parse_config
from goodsim.planning.overlay import shipped_config

ROOT = Path(__file__).parents[1]


def raw_config():
    return shipped_config()


CONFIG = parse_config(raw_config())
