"""Call the command line in this process, which spares each test two seconds of imports."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from goodsim.cli.main import main


def call(*arguments, succeeds=True):
    """What the command printed. An exception other than an exit, which a user would see as a traceback, escapes."""
    out, err = io.StringIO(), io.StringIO()
    with (
        patch.object(sys, "argv", ["goodsim", *map(str, arguments)]),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as stop,
    ):
        main()
    assert (not stop.value.code) == succeeds, (stop.value.code, out.getvalue(), err.getvalue())
    return SimpleNamespace(out=out.getvalue(), err=err.getvalue() + str(stop.value.code or ""))
