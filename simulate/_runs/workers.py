"""Plays plans in chunks, on local threads or a cluster, through a store if there is one."""

from __future__ import annotations

import itertools
import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Any

import pandas as pd

from simulate import _engine
from simulate._engine import MOST_THREADS, CancelFlag, thread_count
from simulate._progress import progress_bar
from simulate._runs.chunks import play_chunk, work_of
from simulate._runs.errors import ClusterError, StoreError
from simulate._runs.plan import Plan
from tablesdsl import TablesError

if TYPE_CHECKING:
    from simulate._learning import LearntPlayer
    from simulate._runs.cluster import Cluster
    from simulate._runs.store import Store

_FEWEST_FOR_A_CLUSTER = 16  # chunks in flight, since workers may yet join


class Workers:
    """The threads or the cluster on which plans are played, with the store that keeps their games."""

    def __init__(
        self,
        jobs: int | None = None,
        store: str | os.PathLike[str] | None = None,
        scheduler: Any = None,
        progress: bool = False,
    ) -> None:
        self._jobs = thread_count(jobs)
        self._scheduler, self._progress = scheduler, progress
        self._store: Store | None = None
        self._players: dict[tuple[str, str], LearntPlayer] = {}
        if store is not None:
            from simulate._runs.store import Store

            self._store = Store(store)

    def __getstate__(self) -> dict[str, Any]:
        """Some results keep their workers, and a connection to a cluster cannot be pickled."""
        return vars(self) | {"_scheduler": None}

    @property
    def players(self) -> list[LearntPlayer]:
        """The learnt players that have played so far."""
        return [self._players[key] for key in sorted(self._players)]

    def teach(self, plans: Iterable[Plan]) -> None:
        """Trains the players that the plans need, all at once. A fault is left to be met by its own plan."""
        if learning := [plan for plan in plans if plan.options.has_learnt]:
            from simulate._learning import learn_all, trainings_for

            specs = []
            for plan in learning:
                with suppress(TablesError):
                    specs += list(trainings_for(plan.options.agents, plan.members))
            learn_all(specs, self._jobs)

    def chunks(self, plans: Sequence[Plan]) -> Generator[tuple[int, pd.DataFrame | TablesError], None, None]:
        """Each chunk with the index of its plan, in order. An error ends that plan, and the others go on."""
        failed: set[int] = set()
        self.teach(plans)
        with ExitStack() as stack:
            cancel, cluster, threads = CancelFlag(), None, self._jobs
            if self._scheduler is not None:
                from simulate._runs.cluster import Cluster

                cluster = Cluster(self._scheduler)
                stack.callback(cluster.close)
                threads = min(max(2 * cluster.threads, _FEWEST_FOR_A_CLUSTER), MOST_THREADS)
            pool = ThreadPoolExecutor(threads)
            stack.callback(pool.shutdown, cancel_futures=True)
            stack.callback(cancel.signal)
            total = sum(plan.options.games for plan in plans)
            bar = stack.enter_context(progress_bar(self._progress, total, "games"))

            def submitted() -> Iterator[tuple[int, Future[pd.DataFrame]]]:
                for index, plan in enumerate(plans):
                    if plan.options.is_native and cluster is None:
                        _engine.compile_for_run(plan.options)  # which imports Numba only now
                    for numbers in plan.chunks():
                        if index in failed:
                            break
                        yield index, pool.submit(self._chunk, plan, numbers, cancel, cluster)

            tasks = submitted()
            waiting = deque(itertools.islice(tasks, 4 * threads))
            while waiting:
                index, future = waiting.popleft()
                result = _result(future, bar)
                if index not in failed:
                    if isinstance(result, TablesError):
                        failed.add(index)
                    else:
                        bar.update(len(result))
                    yield index, result
                waiting.extend(itertools.islice(tasks, 1))

    def _chunk(self, plan: Plan, numbers: range, cancel: CancelFlag, cluster: Cluster | None) -> pd.DataFrame:
        work = work_of(plan, cancel)
        self._players.update({(player.name, player.digest): player for player in plan.players})
        stored_run = self._store.stored_run(plan, work) if self._store else None
        kept = stored_run.read(numbers.start, cancel) if stored_run else None
        if kept is not None and len(kept) >= len(numbers):
            return kept.iloc[: len(numbers)]
        missing = numbers[0 if kept is None else len(kept) :]
        frame = (cluster.play if cluster else play_chunk)(work, missing, cancel)
        if kept is not None:
            frame = pd.concat([kept, frame])
        if stored_run:
            stored_run.write(frame)
        return frame


def _result(future: Future[pd.DataFrame], bar: Any) -> pd.DataFrame | TablesError:
    while not wait([future], timeout=0.2).done:  # on Windows, Ctrl-C does not end an endless wait
        bar.update(0)  # its clock runs, though a chunk takes long
    try:
        return future.result()
    except (StoreError, ClusterError):
        raise
    except TablesError as error:
        return error
