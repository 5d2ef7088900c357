"""Keep two runs in one folder out of each other's way. The system frees a claim when its run ends or is killed."""

from collections.abc import Iterable
from pathlib import Path

from filelock import FileLock, Timeout

from goodsim.planning import progress
from goodsim.support.errors import InputError
from goodsim.support.files import short_digest

# Each lock is an open file, and macOS allows 256. Work that shares a lock by chance only waits needlessly.
_WORK_LOCKS = 128


def claim(locks: Path, results: Iterable[Path], work: Iterable[Path]) -> list[FileLock]:
    """Refuse to write another run's `results`, and wait for one that is computing the same `work`.

    Snakemake deletes a job's output before it starts the job, so the other run could find a finished file gone.
    The claims last while the caller keeps the returned locks.
    """
    held = []
    for folder in results:
        held.append(lock := FileLock(locks / short_digest(str(folder)), fallback_to_soft=False))
        if not _acquire(lock, timeout=0):
            raise InputError(
                f"{folder}: another run is writing this folder. Wait until it ends, or give this experiment "
                "another name."
            )
    numbered = {int(short_digest(str(folder)), 16) % _WORK_LOCKS: folder for folder in work}
    for number, folder in sorted(numbered.items()):  # in one order, so that no two runs wait for each other
        held.append(lock := FileLock(locks / str(number), fallback_to_soft=False))
        if not _acquire(lock, timeout=0):
            progress.say("notice", f"Notice: waiting for another run, which may be computing {folder}.")
            _acquire(lock, timeout=-1)
    return held


def _acquire(lock: FileLock, timeout: float) -> bool:
    try:
        lock.acquire(timeout)
    except Timeout:
        return False
    except OSError:  # some clusters' file systems have no locks
        pass
    return True
