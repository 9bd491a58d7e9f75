"""Run one function over many documents, so that a crash or a hang costs only the document that caused it."""

import faulthandler
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

import psutil

from finatlas.errors import FinatlasError

Job = TypeVar("Job")
Result = TypeVar("Result")

_ONE_THREAD = dict.fromkeys(("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


@dataclass(frozen=True)
class Lost:
    """The job's process crashed or ran out of time."""

    seconds: float


def time_limit() -> float:
    """Seconds for one document: enough for OCR of a long scan."""
    return float(os.environ.get("FINATLAS_TIME_LIMIT", "1800"))


def run_jobs(
    function: Callable[[Job], Result], jobs: Iterable[Job], scheduler: str | None = None
) -> Iterator[tuple[Job, Result | Lost]]:
    """Each job with its result, as they finish: in local processes, or on the Dask cluster at `scheduler`.

    Jobs are drawn only as workers come free, since each carries its file's bytes.
    """
    return _on_cluster(function, jobs, scheduler) if scheduler else _in_processes(function, jobs)


def _in_processes(function: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[tuple[Job, Result | Lost]]:
    # Unlike multiprocessing, loky does not run the caller's script again in each worker.
    from loky import ProcessPoolExecutor, cpu_count

    def new_worker() -> ProcessPoolExecutor:
        # A pool to each worker, so that a crash names its job and spares the others.
        return ProcessPoolExecutor(1, initializer=_follow_parent, initargs=(os.getpid(),), env=_ONE_THREAD)

    waiting, limit = iter(jobs), time_limit()
    idle = [new_worker() for _ in range(min(cpu_count(), 16))]  # each starts at its first job
    running: dict[Future[Result], tuple[Job, ProcessPoolExecutor]] = {}

    def hand_out() -> None:
        for job in islice(waiting, len(idle)):
            worker = idle.pop()
            running[worker.submit(_within_limit, function, job, limit)] = (job, worker)

    try:
        hand_out()
        while running:
            future = wait(running, return_when=FIRST_COMPLETED).done.pop()
            job, worker = running.pop(future)
            crashed = isinstance(future.exception(), BrokenExecutor)
            idle.append(new_worker() if crashed else worker)
            hand_out()
            yield job, Lost(limit) if crashed else future.result()
    finally:
        for worker in (*idle, *(worker for _, worker in running.values())):
            worker.shutdown(wait=worker not in idle, kill_workers=worker not in idle)


def _on_cluster(
    function: Callable[[Job], Result], jobs: Iterable[Job], scheduler: str
) -> Iterator[tuple[Job, Result | Lost]]:
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError as error:
        raise FinatlasError('A cluster needs Dask. In the finatlas folder, run: pip install ".[dask]"') from error
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise FinatlasError(f"No Dask scheduler answers at {scheduler}. Start it, or leave --scheduler out.") from error
    with client:
        waiting, limit = iter(jobs), time_limit()
        running: dict[Any, Job] = {}
        finished = as_completed(loop=client.loop)

        def hand_out() -> None:
            for job in islice(waiting, max(0, 2 * max(1, len(client.nthreads())) - len(running))):
                future = client.submit(_within_limit, function, job, limit, pure=False)
                running[future] = job
                finished.add(future)

        hand_out()
        for future in finished:
            job = running.pop(future)
            hand_out()
            try:
                yield job, future.result()
            except KilledWorker:  # the scheduler has already tried it on other workers
                yield job, Lost(limit)


def _within_limit(function: Callable[[Job], Result], job: Job, seconds: float) -> Result:
    with _ONE_AT_A_TIME, open(os.devnull, "w") as nowhere:  # noqa: PTH123
        # Its watchdog is a C thread, so it also ends a parser that is stuck in native code.
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            return function(job)
        finally:
            faulthandler.cancel_dump_traceback_later()


_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe, and a cluster's worker may have several threads


def _follow_parent(parent_id: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    faulthandler.disable()
    parent = psutil.Process(parent_id)

    def watch() -> None:
        try:
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        finally:
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
