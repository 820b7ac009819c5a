"""Timing several things in turn, so that a machine's changing load affects them all alike."""

import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Work(NamedTuple):
    steps: int
    """Decisions with at least two legal actions."""
    games: int
    seconds: float


@dataclass(frozen=True)
class Subject:
    library: str
    game: str
    mode: str
    observation_size: int
    actions: int
    work: Iterator[Work]
    """Endless. Each item is a little more play, timed."""


@dataclass(frozen=True)
class Figure:
    library: str
    game: str
    mode: str
    observation_size: int
    actions: int
    rates: list[float]
    """Steps a second, in each round."""
    steps_per_second: float
    """Their median."""
    decisions_per_game: float | None
    games_per_second: float | None


def timed(play: Callable[[], tuple[int, int]]) -> Iterator[Work]:
    """Repeats a function that returns the steps and games it played."""
    while True:
        start = time.perf_counter()
        steps, games = play()
        yield Work(steps, games, time.perf_counter() - start)


def _for_a_while(subject: Subject, seconds: float) -> Work:
    end = time.perf_counter() + seconds
    pieces = [next(subject.work)]
    while time.perf_counter() < end:
        pieces.append(next(subject.work))
    return total(pieces)


def total(pieces: Sequence[Work]) -> Work:
    return Work._make(map(sum, zip(*pieces, strict=True)))


def measure(subjects: Sequence[Subject], rounds: int, seconds: float) -> list[Figure]:
    for subject in subjects:
        for _ in range(3):  # compiles, and maps the memory
            next(subject.work)
    samples = [[_for_a_while(subject, seconds) for subject in subjects] for _ in range(rounds)]
    return [_figure(subject, own) for subject, own in zip(subjects, zip(*samples, strict=True), strict=True)]


def ratio(rates: Sequence[float], other_rates: Sequence[float]) -> list[float]:
    """The median, least and greatest of the ratios, taken round by round."""
    ratios = [rate / other for rate, other in zip(rates, other_rates, strict=True)]
    return [statistics.median(ratios), min(ratios), max(ratios)]


def _figure(subject: Subject, samples: Sequence[Work]) -> Figure:
    rates = [sample.steps / sample.seconds for sample in samples]
    work = total(samples)
    median = statistics.median(rates)
    length = work.steps / work.games if work.games else None
    return Figure(
        *(subject.library, subject.game, subject.mode, subject.observation_size, subject.actions),
        rates=rates,
        steps_per_second=median,
        decisions_per_game=length,
        games_per_second=median / length if length else None,
    )
