"""What every record of a method on a split holds, and which errors count as that method's failure."""

import errno
import math
import os

from goodsim.protocol.estimators import predictor_names
from goodsim.protocol.method import Method
from goodsim.protocol.preparation import PreparedSplit
from goodsim.protocol.records import Record
from goodsim.support.errors import InputError, MemoryLimitError

_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.ESTALE)


def on_split(prepared: PreparedSplit, records: list[Record], seconds: float) -> list[Record]:
    shared: Record = {
        "setting": "main",
        "seed": prepared.seed,
        "n_train": prepared.training.final.n_rows,
        "n_test": len(prepared.test),
        "seconds": seconds / len(records),
        "data_digest": prepared.data_digest,
        "split_digest": prepared.split_digest,
    }
    return [shared | record for record in records]


def failure(method: Method, prepared: PreparedSplit, message: str, seconds: float = math.nan) -> list[Record]:
    records = [{"classifier": name, "status": "failed", "message": message} for name in predictor_names(method)]
    return on_split(prepared, records, seconds)


def retries_with_more_memory() -> bool:
    return "SLURM_JOB_ID" in os.environ


def is_the_machines_fault(error: Exception) -> bool:
    """A failing disk must fail the job. So must a lack of memory, where the next try gets more."""
    if isinstance(error, InputError) and not isinstance(error, MemoryLimitError):
        return False
    code = errno.ENOMEM if isinstance(error, MemoryError) else error.errno if isinstance(error, OSError) else None
    return retries_with_more_memory() if code == errno.ENOMEM else code in _DISK_ERRORS
