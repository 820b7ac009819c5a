"""Random streams that live in records, and the seeds derived from a user's seed."""

import math
from enum import auto

from moondog.compiler import beyond, bits, count_bits, mix, rule
from moondog.compiler.records import Array, Names, Record, UInt8, sized

_LOG_2 = math.log(2)
LONGEST_SCRIPT = 64  # draws
_SMALL = 62  # numbers below this fit in a set of bits


class Purpose(Names):
    """Keeps apart the streams that come from one seed. The numbers are part of every game's version."""

    DEAL = auto()
    NEXT_GAME = auto()
    REDRAW = auto()
    PLAYOUT = auto()
    BATCH = auto()
    MATCH = auto()
    SEATING = auto()
    AGENT = auto()
    TRAINING = auto()
    DATASET = auto()
    PACK = auto()
    BENCHMARK = auto()


class Stream(Record):
    key: int  # a negative one says how many bytes further on a Script lies
    drawn: int


class Script(Record):
    """Dictates the first draws of one step, and notes all of them. That lets a solver walk every outcome of chance."""

    key: int  # for the draws that it does not dictate
    dictated: int
    length: int  # it goes on counting when the arrays are full
    counts: Array[int] = sized(LONGEST_SCRIPT)  # of each draw's outcomes; a draw with only one is left out
    outcomes: Array[int] = sized(LONGEST_SCRIPT)


@rule
def open_stream(stream: Stream, seed: int, purpose: int) -> None:
    stream.key = mix(seed, purpose)
    stream.drawn = 0


@rule
def scale(key: int, count: int) -> int:
    """Turns 63 random bits into a number below `count`, which must be less than 2**31."""
    return ((key >> 31) * count) >> 32


@rule
def fraction(key: int) -> float:
    """Turns 63 random bits into a number strictly between 0 and 1."""
    return ((key >> 11) + 0.5) * 2.0**-52


@rule
def log(number: float) -> float:
    """Of a positive number. Unlike the host's, it is the same on every back end."""
    twos = 0
    while number < 0.75:
        number = 2 * number
        twos = twos - 1
    while number >= 1.5:
        number = number / 2
        twos = twos + 1
    ratio = (number - 1) / (number + 1)
    series = 0.0
    for odd in range(23, 0, -2):  # of the inverse tanh
        series = series * ratio * ratio + 1 / odd
    return 2 * ratio * series + twos * _LOG_2


@rule
def _scripted(script: Script, count: int) -> int:
    if count <= 1:
        return 0
    index = script.length
    script.length += 1
    if index < LONGEST_SCRIPT:
        script.counts[index] = count
    return script.outcomes[index] if index < script.dictated else scale(mix(script.key, index), count)


@rule
def below(stream: Stream, count: int) -> int:
    """Draws a whole number from 0 to `count - 1`, each as likely as the next."""
    stream.drawn += 1
    if stream.key < 0:
        return _scripted(beyond(Script, stream, -stream.key), count)
    return scale(mix(stream.key, stream.drawn), count)


@rule
def weighted(stream: Stream, weights: Array[UInt8]) -> int:
    """An index drawn in proportion to its weight."""
    total = 0
    for weight in weights:
        total += weight
    ticket = below(stream, total)
    index = 0
    while ticket >= weights[index]:
        ticket -= weights[index]
        index += 1
    return index


@rule
def shuffle(stream: Stream, items: Array[UInt8], start: int, stop: int) -> None:
    """Shuffles the items from `start` up to but not including `stop`, in place."""
    for last in range(stop - 1, start, -1):
        other = start + below(stream, last - start + 1)
        items[last], items[other] = items[other], items[last]


@rule
def sample_bits(stream: Stream, members: int, count: int) -> int:
    """Returns a set of `count` of the members of a set of bits, each such set as likely as the next."""
    chosen = 0
    left = count_bits(members)
    for member in bits(members):
        if below(stream, left) < count:
            chosen |= 1 << member
            count -= 1
        left -= 1
    return chosen


@rule
def stack_up(stream: Stream, items: Array[UInt8], start: int, stop: int) -> None:
    """Fills these places with their own numbers, shuffled."""
    for index in range(start, stop):
        items[index] = index
    shuffle(stream, items, start, stop)


@rule
def _sort(items: Array[UInt8], start: int, stop: int) -> None:
    for unsorted in range(start + 1, stop):
        item = items[unsorted]
        place = unsorted
        while place > start and items[place - 1] > item:
            items[place] = items[place - 1]
            place -= 1
        items[place] = item


@rule
def reshuffle(stream: Stream, items: Array[UInt8], start: int, stop: int) -> None:
    """Sorts before shuffling, so that the new order owes nothing to the hidden old one."""
    present = 0
    for index in range(start, stop):
        present |= 1 << min(items[index], _SMALL)
    if count_bits(present) == stop - start and not present >> _SMALL:  # as in most decks, which then sort as a set
        place = start
        for item in bits(present):
            items[place] = item
            place += 1
    else:
        _sort(items, start, stop)
    shuffle(stream, items, start, stop)
