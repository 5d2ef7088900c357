"""What OpenML says of a data set: where its files are, their digest, and the roles of its columns.

The openml package asks for this. It fetches no file, since it would rewrite ARFF as text and so change its digest.
"""

import json
import logging
import os
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from typing import Any

import requests

from goodsim.data.sources.transfer import HostDownError, first_cause, host_of
from goodsim.data.spec import Downloads
from goodsim.support.errors import InputError

_DATABASE_IS_BUSY = 107
_ONE_AT_A_TIME = threading.Lock()  # the package's settings are global


@dataclass(frozen=True)
class Description:
    url: str | None
    md5: str = ""
    parquet_url: str | None = None
    #: As JSON, for the file that `roles_beside` names. Empty if OpenML gives none.
    roles: str = ""


def describe(number: int, settings: Downloads) -> Description:
    host = host_of(settings.openml_server)
    with _package(settings) as openml:
        try:
            found = _dataset(openml, number, settings.timeout)
        except (openml.exceptions.OpenMLServerException, openml.exceptions.OpenMLPrivateDatasetError) as error:
            is_busy = getattr(error, "code", None) == _DATABASE_IS_BUSY
            cause = f'OpenML says "{error.message.removesuffix(" - None")}"'
            raise (HostDownError if is_busy else InputError)(cause) from None
        except (requests.RequestException, TimeoutError) as error:
            raise HostDownError(f"the connection to {host} failed ({first_cause(error) or 'timed out'})") from None
        except (openml.exceptions.PyOpenMLError, KeyError, TypeError, ValueError):
            raise HostDownError(f"the reply of {host} is not OpenML's description, so it may be down or busy") from None
    target, ignore = found.default_target_attribute, [found.row_id_attribute, *(found.ignore_attribute or [])]
    roles = {"version": 1, "target": target, "ignore": list(filter(None, ignore))}
    md5 = (found.md5_checksum or "").lower()
    return Description(found.url, md5, found._parquet_url, json.dumps(roles) if target or any(ignore) else "")


@contextmanager
def _package(settings: Downloads) -> Iterator[Any]:
    """The package, kept out of the user's home and log. It is imported only here, since that takes seconds."""
    with _ONE_AT_A_TIME, TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        usual = {name: os.environ.get(name) for name in ("HOME", "XDG_CONFIG_HOME", "OPENML_CACHE_DIR")}
        os.environ.update(dict.fromkeys(usual, folder))
        try:
            import openml  # which makes its folders
        finally:
            for name, value in usual.items():
                os.environ.pop(name) if value is None else os.environ.update({name: value})
        openml.config.server, openml.config.apikey = settings.openml_server, ""
        openml.config.set_root_cache_directory(folder)
        openml.config.set_retry_policy("human", 1)  # the caller tries again
        logging.root.addHandler(silence := logging.NullHandler())
        try:
            yield openml
        finally:
            logging.root.removeHandler(silence)


def _dataset(openml: Any, number: int, timeout: float) -> Any:
    """The package has no time-out, so it waits in a thread that can be left behind."""
    answer: Future[Any] = Future()

    def ask() -> None:
        try:
            answer.set_result(openml.datasets.get_dataset(number, download_data=False))
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    return answer.result(timeout)
