"""Read a user's config, however an editor saved it."""

import re
import unicodedata
from pathlib import Path
from typing import Any

import yaml

from goodsim.cli.console import notify
from goodsim.data.formats.content import decode, read_bytes
from goodsim.support.errors import InputError, TooLargeError

MAX_CONFIG_BYTES = 1_000_000
MAX_DEPTH = 40
MAX_VALUES = 200_000
_MERGE = "tag:yaml.org,2002:merge"


def read_config(path: Path) -> dict[str, Any]:
    notices: list[str] = []
    text = decode(path, read_bytes(path, MAX_CONFIG_BYTES), None, notices)
    notify(notices)
    if odd := re.search(r"(?m)^(?: *(?:- *)?|[^#\n]*?[\w\"']:)\u00a0", text):
        line = text.count("\n", 0, odd.end()) + 1
        raise InputError(f"{path}, line {line}: it has a no-break space, as text from a web page does. Type a space.")
    try:
        loader = yaml.SafeLoader(text)
        if not isinstance(root := loader.get_single_node(), yaml.MappingNode):
            raise InputError(f"{path}: it holds no settings. Write them as key: value, as `goodsim init` does.")
        _check_nodes(path, root)
        return loader.construct_document(root)
    except InputError:
        raise
    except RecursionError:
        raise _too_large(path) from None
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else str(path)
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise InputError(
            f"{place}: it is not valid YAML ({cause}). Indent with spaces, and put quotes round text with : or #."
        ) from None


def _check_nodes(path: Path, root: yaml.Node) -> None:
    """Count values with aliases unfolded, refuse a key given twice, and keep keys such as `no` and `1` as text."""
    waiting, count = [(root, 0)], 0
    while waiting:
        node, depth = waiting.pop()
        if (count := count + 1) > MAX_VALUES or depth > MAX_DEPTH:
            raise _too_large(path)
        if isinstance(node, yaml.SequenceNode):
            waiting += [(item, depth + 1) for item in node.value]
        elif isinstance(node, yaml.MappingNode):
            seen = set()
            for key, value in node.value:
                place = f"{path}, line {key.start_mark.line + 1}"
                if not isinstance(key, yaml.ScalarNode):
                    raise InputError(f"{place}: a list or mapping stands where a key should. Check the brackets.")
                if key.value in seen:
                    raise InputError(f'{place}: "{key.value}" is given twice. Join the two entries, or rename one.')
                seen.add(key.value)
                key.tag = key.tag if key.tag == _MERGE else "tag:yaml.org,2002:str"
                if key.value in ("label", "note") and isinstance(value, yaml.ScalarNode):
                    value.value = unicodedata.normalize("NFC", value.value)  # paths must keep their spelling
                waiting.append((value, depth + 1))


def _too_large(path: Path) -> TooLargeError:
    return TooLargeError(f"{path}: it is past the limit of {MAX_DEPTH} levels and {MAX_VALUES} values. Simplify it.")
