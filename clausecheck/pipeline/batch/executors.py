"""Where tasks run: in local processes, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any

from clausecheck.errors import InputError

_CONNECT_SECONDS = 20


class LocalProcesses(ThreadPoolExecutor):
    """Each thread keeps a process of its own, so a death costs one task.

    In one shared pool it would break every task.
    """

    def __init__(self, workers: int) -> None:
        super().__init__(workers)
        self._pools: dict[int, ProcessPoolExecutor] = {}

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return super().submit(self._in_own_process, fn, *args, **kwargs)

    def close(self) -> None:
        self.shutdown(wait=False, cancel_futures=True)
        for worker in multiprocessing.active_children():
            if worker.name.startswith("SpawnProcess"):
                worker.kill()
        for pool in list(self._pools.values()):
            pool.shutdown()

    def _in_own_process(self, fn: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        thread = threading.get_ident()
        if thread not in self._pools:
            spawn = multiprocessing.get_context("spawn")
            self._pools[thread] = ProcessPoolExecutor(1, spawn, _start_worker)
        try:
            return self._pools[thread].submit(fn, *args, **kwargs).result()
        except BrokenProcessPool:
            self._pools.pop(thread).shutdown()
            raise RuntimeError("its worker died, perhaps for lack of memory") from None


def _start_worker() -> None:
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # the workers already fill the cores
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def local_executor(workers: int) -> Iterator[Executor]:
    executor = LocalProcesses(workers)
    try:
        yield executor
    finally:
        executor.close()


@contextmanager
def cluster_executor(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(address, 'a cluster needs Dask: pip install ".[cluster]"') from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(address, f"no Dask scheduler answers: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(address, "the scheduler has no workers") from None
        yield client.get_executor(pure=False)
