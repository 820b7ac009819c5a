"""The primitives that work on whole arrays, at every length at which they choose other pieces."""

import numpy as np
import pytest

from moondog.compiler import Unit, copy_capped, cpu, differences, unpack_bits, unpack_words, widen
from moondog.compiler.records import Array, Record, UInt8, UInt16, UInt64, sized

LENGTHS = range(65)
UNTOUCHED = 77

unit = Unit("vectors")


class Shelves(Record):
    short: Array[UInt8] = sized(3)
    rows: Array[Array[UInt8]] = sized(2, 3)
    after: UInt8


@unit.kernel()
def capped(target: Array[UInt8], source: Array[UInt16], most: int, start: int) -> None:
    copy_capped(target, source, most, start=start)


@unit.kernel()
def bits_of(target: Array[UInt8], members: int) -> None:
    unpack_bits(target, members)


@unit.kernel()
def words_of(target: Array[UInt8], start: int, words: Array[UInt64], count: int) -> None:
    unpack_words(target, start, words, count)


@unit.kernel()
def differing(one: Record, other: Record, labels: Array[UInt8], size: int) -> int:
    return differences(one, other, labels, size)


@unit.kernel()
def widened(floats: Array[float], narrow: Array[UInt8], scales: Array[float], count: int) -> None:
    widen(floats, narrow, scales, count)


@unit.kernel()
def assign(shelves: Shelves, source: Array[UInt8]) -> None:
    shelves.short = source
    shelves.rows[1] = shelves.short


@pytest.fixture(params=["checked", "fast"])
def kernels(request):
    return cpu.load(unit, checked=request.param == "checked")


def blank(length=600, dtype=np.uint8):
    return np.full(length, UNTOUCHED, dtype)


def test_a_capped_copy_ends_with_the_shorter_array(kernels):
    source = np.random.default_rng(0).choice([0, 19, 20, 21, 255, 256, 65535], 50).astype(np.uint16)
    for length, start in np.ndindex(len(LENGTHS), 3):
        target, expected = blank(), blank()
        kernels.capped(target[1 : 1 + length], source, 20, start)
        taken = source[start : start + length]
        expected[1 : 1 + len(taken)] = np.minimum(taken, 20)
        assert (target == expected).all()


def test_bits_become_bytes(kernels):
    words = np.random.default_rng(0).integers(2**64, size=8, dtype=np.uint64)
    flags = np.unpackbits(words.view(np.uint8), bitorder="little")
    for count in range(513):
        target, expected = blank(), blank()
        expected[3 : 3 + count] = flags[:count]
        kernels.words_of(target, 3, words, count)
        assert (target == expected).all()
        if count in LENGTHS:
            target = blank()
            kernels.bits_of(target[3 : 3 + count], int(words.view(np.int64)[0]))
            assert (target == expected).all()


def test_each_byte_that_differs_gives_its_label_and_none_beyond_the_size_does(kernels):
    labels = (1 << np.arange(80) % 8).astype(np.uint8)
    for size, place in np.ndindex(75, 78):
        other = blank(80)
        other[place] += 1
        assert kernels.differing(blank(80), other, labels, size) == (labels[place] if place < size else 0)
    assert kernels.differing(blank(80), blank(80) + 1, labels, 3) == 0b111


def test_widening_is_one_product_in_32_bits(kernels):
    narrow = np.arange(255, 0, -4, dtype=np.uint8)
    scales = np.reciprocal(np.arange(1, 65, dtype=np.float32))
    for count in LENGTHS:
        floats, expected = blank(dtype=np.float32), blank(dtype=np.float32)
        kernels.widened(floats, narrow, scales, count)
        expected[:count] = (narrow * scales)[:count]
        assert (floats == expected).all()


def test_an_array_is_assigned_whole(kernels):
    kernels.assign(shelves := Shelves(), np.array([1, 2, 3], np.uint8))
    assert bytes(shelves) == bytes([1, 2, 3, 0, 0, 0, 1, 2, 3, 0])


def test_the_checked_build_refuses_what_does_not_fit():
    kernels = cpu.load(unit, checked=True)
    with pytest.raises(IndexError, match="short is given an array of another length"):
        kernels.assign(Shelves(), blank(2))
    with pytest.raises(IndexError, match="a set has only 64 bits"):
        kernels.bits_of(blank(65), 0)
    with pytest.raises(OverflowError, match="most overflows a byte"):
        kernels.capped(blank(2), blank(2, np.uint16), 256, 0)
    with pytest.raises(IndexError, match="index out of range"):
        kernels.capped(blank(2), blank(2, np.uint16), 20, -1)
