"""Runs a transformer's batches in parallel. On a CPU, one batch per thread is faster than all threads on each."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import torch

from gogi.devices.hardware import get_job_thread_count


@contextmanager
def map_batches[Batch, Result](
    encode_batch: Callable[[Batch], Result], batches: Sequence[Batch], device: torch.device
) -> Iterator[Iterator[Result]]:
    """Yield an iterator of `encode_batch` over `batches`, in order, for a model on `device`.

    In a job a batch always has one thread, so its rounding does not depend on the job's thread count. Outside a job,
    a few batches share all threads, for a lower latency.
    """
    job_thread_count = get_job_thread_count()
    torch_thread_count = torch.get_num_threads()
    if device.type != "cpu" or not (job_thread_count or 1 < torch_thread_count <= len(batches)):
        yield map(encode_batch, batches)
        return
    pool = ThreadPoolExecutor(job_thread_count or torch_thread_count, initializer=torch.set_num_threads, initargs=(1,))
    try:
        yield pool.map(encode_batch, batches)
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(torch_thread_count)
