"""The shipped config, and how a user's is laid over it."""

from collections.abc import Mapping
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from goodsim.planning.digests import PACKAGE
from goodsim.support.errors import InputError

_DEFINING_KEYS = {"datasets": {"file", "files", "load"}, "methods": {"estimator", "function"}}


def workflow_home() -> Path:
    """A wheel carries the workflow inside the package; a checkout has it beside the package."""
    return PACKAGE / "_workflow" if (PACKAGE / "_workflow").is_dir() else PACKAGE.parent


def shipped_config(home: Path | None = None) -> dict[str, Any]:
    """config.yaml, methods.yaml and the experiments' files as one config. Each may use the anchors of those before."""
    return deepcopy(_read_shipped(home or workflow_home()))


@cache
def _read_shipped(home: Path) -> dict[str, Any]:
    further = sorted(home.glob("workflow/experiments/*.yaml"), key=lambda path: (path.stem != "methods", path))
    config: dict[str, Any] = {}
    anchors: dict[Any, yaml.Node] = {}
    for path in (home / "config.yaml", *further):
        try:
            loader = yaml.SafeLoader(path.read_bytes())
            loader.anchors = anchors
            config = overlaid(config, loader.get_single_data() or {})
        except yaml.YAMLError as error:
            raise InputError(f"{path}: it is not valid YAML. Mend it here: {error}") from None
    return config


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """As Snakemake merges configs: mappings key by key, and all else whole."""
    return dict(base) | {
        key: merged(base[key], value) if isinstance(value, dict) and isinstance(base.get(key), dict) else value
        for key, value in changes.items()
    }


def overlaid(shipped: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """`merged`, but an entry that names its own code or data replaces the shipped one."""
    base = dict(shipped)
    for group, defining in _DEFINING_KEYS.items():
        if isinstance(own.get(group), dict):
            whole = {name for name, entry in own[group].items() if isinstance(entry, dict) and defining & set(entry)}
            base[group] = {name: entry for name, entry in base.get(group, {}).items() if name not in whole}
    return merged(base, own)
