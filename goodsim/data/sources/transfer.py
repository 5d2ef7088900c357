"""HTTP requests: what went wrong in words, and when to try again."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import sleep
from typing import TypeVar
from urllib.parse import urlparse

import requests
from urllib3 import Retry
from urllib3.exceptions import InvalidHeader, MaxRetryError

from goodsim.data.spec import Downloads
from goodsim.support.errors import InputError

Result = TypeVar("Result")

_BUSY = (408, 429, 502, 503, 504)
_BACKOFF = 2  # the waits are 0, 4, 8 and 16 seconds, and so on
_LONGEST_WAIT = 120


class PassingError(InputError):
    """A fault that another attempt may not meet."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


class HostDownError(PassingError):
    """The host's other files would fail in the same way."""


@contextmanager
def requested(url: str, settings: Downloads) -> Iterator[requests.Response]:
    """A successful reply, with the body still to be read."""
    try:
        with requests.get(url, stream=True, timeout=settings.timeout) as response:
            _require_success(response)
            yield response
    except requests.exceptions.SSLError as error:
        raise HostDownError(f"no secure connection to {host_of(url)} ({first_cause(error)})") from None
    except (requests.ConnectionError, requests.Timeout) as error:
        raise HostDownError(f"the connection to {host_of(url)} failed ({first_cause(error)})") from None
    except (requests.exceptions.ChunkedEncodingError, requests.exceptions.ContentDecodingError) as error:
        raise PassingError(f"the transfer broke off ({first_cause(error)})") from None
    except requests.RequestException as error:
        raise InputError(str(error)) from None


def _require_success(response: requests.Response) -> None:
    if response.ok:
        return
    cause, wait = f"{response.status_code} {response.reason}".strip(), None
    with suppress(InvalidHeader):
        wait = Retry().get_retry_after(response.raw)
    if wait:
        cause += f", and the server asks for a wait of {wait:.0f} s"
    if response.status_code in _BUSY:
        raise HostDownError(cause, wait)
    raise PassingError(cause, wait) if wait or response.status_code >= 500 else InputError(cause)


def with_retries(attempt: Callable[[], Result], name: str, settings: Downloads) -> Result:
    """urllib3 counts the attempts and sets the waits. Its own loop ends at the headers, and would miss a bad body."""
    retry = Retry(total=settings.attempts - 1, backoff_factor=_BACKOFF, backoff_max=_LONGEST_WAIT)
    while True:
        try:
            return attempt()
        except PassingError as error:
            try:
                retry = retry.increment()
            except MaxRetryError:
                raise error from None
            if (wait := error.wait or retry.get_backoff_time()) > _LONGEST_WAIT:
                raise
            if wait:
                print(f"Notice, {name}: {error}. Trying again in {wait:.0f} s.", file=sys.stderr, flush=True)
                sleep(wait)


def host_of(url: str) -> str:
    return urlparse(url).netloc.rpartition("@")[2]


def first_cause(error: BaseException) -> str:
    """Such as "Connection refused", from under the layers that wrap it."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return getattr(error, "strerror", None) or str(error)
