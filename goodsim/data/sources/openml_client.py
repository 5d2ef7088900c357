"""What OpenML's REST API says of a data set: where its ARFF file is, its digest, and the roles of its columns.

The openml package has no time-out, ignores Retry-After, and rewrites the file as text, which changes its digest.
"""

import json
from contextlib import suppress
from dataclasses import dataclass
from xml.etree import ElementTree

import requests

from goodsim.data.sources.transfer import HostDownError, PassingError, requested, require_success
from goodsim.data.spec import Downloads
from goodsim.support.errors import InputError

_NAMES = {"": "http://openml.org/openml"}
_REFUSED = 412  # the status of every error of the API; the body says which
_DATABASE_IS_BUSY = "107"


@dataclass(frozen=True)
class Description:
    url: str
    md5: str = ""
    #: As JSON, for the file that `roles_beside` names. Empty if OpenML gives none.
    roles: str = ""


def describe(url: str, settings: Downloads) -> Description:
    with requested(url, settings) as response:
        require_answer(response)
        try:
            entry = ElementTree.fromstring(response.content.strip())
        except ElementTree.ParseError:
            raise PassingError("the reply is not OpenML's XML") from None
    if not (file := _text(entry, "url")):
        raise InputError("OpenML's description names no file")
    target = _text(entry, "default_target_attribute") or None
    ignore = [name for tag in ("row_id_attribute", "ignore_attribute") for name in _texts(entry, tag)]
    roles = json.dumps({"version": 1, "target": target, "ignore": ignore}) if target or ignore else ""
    return Description(file, _text(entry, "md5_checksum").lower(), roles)


def require_answer(response: requests.Response) -> None:
    if response.status_code == _REFUSED:
        with suppress(ElementTree.ParseError):
            refusal = ElementTree.fromstring(response.content.strip())
            if code := _text(refusal, "code"):
                words = [*_texts(refusal, "message"), *_texts(refusal, "additional_information")]
                cause = f'OpenML says "{". ".join(part.rstrip(".") for part in words)}" (its error {code})'
                raise HostDownError(cause) if code == _DATABASE_IS_BUSY else InputError(cause)
    require_success(response)


def _texts(entry: ElementTree.Element, tag: str) -> list[str]:
    return [text for found in entry.findall(tag, _NAMES) if (text := (found.text or "").strip())]


def _text(entry: ElementTree.Element, tag: str) -> str:
    return ",".join(_texts(entry, tag))
