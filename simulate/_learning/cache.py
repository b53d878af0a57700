"""Makes a player from start to finish, or finds it in the cache."""

from __future__ import annotations

import os
import sys
import threading
import warnings
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from simulate._engine import (
    SEEDS,
    AgentError,
    CancelFlag,
    LearntAgent,
    Network,
    Stream,
    compile_for_training,
    program_of,
)
from simulate._learning.exploring import GREEDY, profile_of
from simulate._learning.files import archive_of, read_player
from simulate._learning.history import LEARNER_VERSION, TrainingHistory
from simulate._learning.strength import FEWEST_PAIRS, margin
from simulate._learning.training import Training
from simulate._progress import progress_bar
from tablesdsl._errors import TablesError
from tablesdsl._files import write_atomically
from tablesdsl._ir import Rules
from tablesdsl._locations import cache_folder
from tablesdsl._paths import user_path

Learnt = tuple[Network, TrainingHistory]
Supply = Mapping[tuple[str, int, int | None], Learnt]  # by fingerprint, seed and games

_KEPT_IN_MEMORY = 64
# A player is measured in one pair of games for each so many that it learnt from.
_GAMES_A_PAIR, _MOST_PAIRS = 100, 2_000
_CHECKPOINTS = (8, 4, 2)  # the curve has a point after the budget divided by each
_FIRST_POINT = 500  # games; before that, measuring would cost more than training
_MEASURING = 8  # what a stream of random numbers is for

_recent: OrderedDict[Path, Learnt] = OrderedDict()
_training: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)
_supplies: list[Supply] = []
_LOCK = threading.Lock()


@dataclass(frozen=True)
class TrainingSpec:
    """One training. With no number of `games`, the budget is the one that suits the rules."""

    rules: Rules = field(compare=False)
    label: str = field(compare=False)
    fingerprint: str
    seed: int
    games: int | None
    start: Network | None = None

    @property
    def path(self) -> Path:
        start = f"-from-{self.start.digest}" if self.start else ""
        name = f"{self.fingerprint}-seed{self.seed}-{self.games or 'default'}{start}-v{LEARNER_VERSION}"
        return players_folder() / f"{name}.player"


def players_folder() -> Path:
    return user_path(os.environ.get("TABLESDSL_PLAYERS") or cache_folder() / "players")


@contextmanager
def supplied(players: Supply) -> Iterator[None]:
    _supplies.append(players)
    try:
        yield
    finally:
        _supplies.pop()


def learn_all(specs: Iterable[TrainingSpec], jobs: int, progress: bool = True) -> list[TablesError]:
    """Trains those that are not in the cache, several at once, and returns the errors of those that fail."""
    missing = [] if _supplies else [spec for spec in dict.fromkeys(specs) if cached(spec) is None]
    if not missing:
        return []
    compile_for_training()
    what = missing[0].label if len(missing) == 1 else f"{len(missing)} players"
    cancel, done, budgets = CancelFlag(), dict.fromkeys(missing, 0), dict.fromkeys(missing, 0)
    with ExitStack() as stack:
        workers = stack.enter_context(ThreadPoolExecutor(jobs))
        trainers = ThreadPoolExecutor(jobs)  # each only hands its rounds to the workers
        stack.callback(trainers.shutdown, cancel_futures=True)
        stack.callback(cancel.signal)
        bar = stack.enter_context(progress_bar(progress, None, "games"))
        bar.set_description_str(f"Learning {what}", refresh=False)
        if progress and bar.disable and any(spec.games is None for spec in missing):
            print(f"Learning {what}. This happens once, and takes about a minute a player.", file=sys.stderr)

        def train(spec: TrainingSpec) -> None:
            def report(games: int, budget: int) -> None:
                done[spec], budgets[spec] = games, budget

            learnt(spec, cancel, workers, report)

        futures = [trainers.submit(train, spec) for spec in missing]
        while wait(futures, timeout=0.2).not_done:
            if known := [budget for budget in budgets.values() if budget]:
                bar.total = sum(known) * len(missing) // len(known)
            bar.update(sum(done.values()) - bar.n)
    errors = []
    for future in futures:
        try:
            future.result()
        except TablesError as error:
            errors.append(error)
    return errors


def learnt(
    spec: TrainingSpec,
    cancel: CancelFlag | None = None,
    pool: Executor | None = None,
    report: Callable[[int, int], None] = lambda games, budget: None,
) -> Learnt:
    """The spec's player. Of several threads that want a new one, one trains it and the rest wait."""
    if _supplies:
        if (key := (spec.fingerprint, spec.seed, spec.games)) not in _supplies[-1]:
            raise AgentError(f"the export has no player that learnt these rules of {spec.label}.")
        return _supplies[-1][key]
    with _LOCK:
        lock = _training[spec.path]
    with lock, ExitStack() as stack:
        found = cached(spec)
        if found is None:
            found = _train(
                spec, cancel or CancelFlag(), pool or stack.enter_context(ThreadPoolExecutor(1)), report
            )
            _remember(spec.path, found)
            try:
                write_atomically(spec.path, archive_of(*found))
            except TablesError as error:
                warnings.warn(f"{error} The player will have to learn again next time.", stacklevel=2)
        return found


def cached(spec: TrainingSpec) -> Learnt | None:
    """A file in the cache that is damaged counts as missing: training gives the same player again."""
    with _LOCK:
        found = _recent.get(spec.path)
    if found is None:
        with suppress(AgentError):
            found = read_player(spec.path)
    if found is None or (found[0].fingerprint, found[1].seed) != (spec.fingerprint, spec.seed):
        return None
    _remember(spec.path, found)
    return found


def _remember(path: Path, found: Learnt) -> None:
    with _LOCK:
        _recent[path] = found
        _recent.move_to_end(path)
        while len(_recent) > _KEPT_IN_MEMORY:
            _recent.popitem(last=False)


def _train(
    spec: TrainingSpec, cancel: CancelFlag, pool: Executor, report: Callable[[int, int], None]
) -> Learnt:
    program = program_of(spec.rules)
    profile = profile_of(program, cancel)
    games = spec.games or profile.budget
    report(0, games)
    training = Training(program, profile, games, spec.seed, spec.start, cancel)
    earlier: dict[int, Network] = {}
    due = [games // part for part in _CHECKPOINTS]
    for done in training.rounds(pool):
        report(done, games)
        if due and done >= due[0]:
            earlier[done], due = training.network, [later for later in due if later > done]
    network, halfway = training.network, earlier[max(earlier)]
    pairs = min(max(games // _GAMES_A_PAIR, FEWEST_PAIRS), _MOST_PAIRS)
    seed = Stream(spec.seed, 0, _MEASURING).below(SEEDS)
    gain = pool.submit(margin, program, network, LearntAgent(networks=(halfway,)), pairs, seed, cancel)
    fewer = max(pairs // 4, FEWEST_PAIRS)
    points = {after: (n, fewer) for after, n in earlier.items() if after >= _FIRST_POINT}
    points[games] = network, pairs
    margins = {
        after: pool.submit(margin, program, n, GREEDY, count, seed, cancel)
        for after, (n, count) in points.items()
    }
    curve = tuple((after, future.result()) for after, future in margins.items())
    start = spec.start.digest if spec.start else None
    return network, TrainingHistory(spec.label, games, spec.seed, start, curve, gain.result())
