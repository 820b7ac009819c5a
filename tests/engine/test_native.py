"""Compiled code does what the same lines do in Python, and the checked build catches what Python would let by."""

import random

import numpy as np
import pytest

from moondog.engine.header import MAX_ACTIONS, Header, allow, is_legal, nth_legal
from moondog.engine.native import Unit, at, bits, call, clear, copy_bytes, count_bits, local, lowest_bit, mix, rule
from moondog.engine.records import Array, Int8, Int16, Record, UInt8, UInt32, address_of, sized, table

unit = Unit("test_native", __name__)
other_unit = Unit("test_native_callee", __name__)

SQUARES = table([[0, 1], [4, -9]])


class Crate(Record):
    small: Int8
    byte: UInt8
    wide: UInt32
    weight: float
    full: bool
    items: Array[Int16] = sized(3)


class Store(Record):
    crates: Array[Crate] = sized(2)


@unit.kernel
def hashed(key: int, number: int) -> int:
    return mix(key, number)


@unit.kernel
def inspect_bits(members: int, found: Array[int]) -> int:
    index = 0
    for member in bits(members):
        found[index] = member
        index += 1  # noqa: SIM113 (rules cannot enumerate)
    return 100 * count_bits(members) + lowest_bit(members)


@rule
def _scaled(number: int, factor: int = 26, extra: int = 1) -> int:
    return number * factor + extra


def shuffle_crates(store: Store, address: int) -> int:
    first, total = store.crates[0], 0
    for _ in range(2):
        spare = local(Crate)
        spare.byte += 200  # overflows unless each local starts as zeros
        total += spare.byte
    first.weight = first.small / 8
    first.full = first.wide > 2**31
    store.crates[1] = first
    store.crates[1].items[2] = _scaled(first.small) + _scaled(first.byte, 2) + SQUARES[1][1]
    copy_bytes(at(Crate, address), first, 2)
    for item in first.items:
        total += item
    clear(first.items)
    return total + first.small // 3 + first.small % 3 + len(store.crates)


compiled_shuffle = unit.kernel(shuffle_crates)


@unit.kernel
def read_item(crate: Crate, index: int) -> int:
    return crate.items[index]


@unit.kernel
def write_item(crate: Crate, index: int, value: int) -> None:
    crate.items[index] = value


@unit.kernel
def write_fields(crate: Crate, small: int, byte: int) -> None:
    crate.small = small
    crate.byte = byte


@unit.kernel
def list_allowed(state: Header, actions: Array[int], found: Array[int]) -> None:
    for action in actions:
        allow(state, action)
    for index in range(len(actions)):
        found[index] = nth_legal(state, index)


@unit.kernel
def allowed(state: Header, action: int) -> bool:
    return is_legal(state, action)


@other_unit.routine
def share(crate: Crate, parts: int) -> int:
    return crate.byte // parts


@unit.kernel
def call_at(address: int, crate: Crate, number: int) -> int:
    return call(address, crate, number)


def test_mix_is_the_same_compiled_and_plain():
    rng = random.Random(0)
    numbers = [0, 1, -1, 2**63 - 1, -(2**63), *(rng.getrandbits(63) for _ in range(20))]
    for key in numbers:
        for number in numbers:
            assert 0 <= hashed.run(key, number) == mix(key, number) < 2**63


@pytest.mark.parametrize("members", [[0], [3, 4], [0, 31, 32, 62], [5, 63], list(range(64))])
def test_bit_sets_are_the_same_compiled_and_plain(members):
    packed, found = sum(1 << member for member in members), np.zeros(len(members), np.int64)
    assert (list(bits(packed)), count_bits(packed), lowest_bit(packed)) == (members, len(members), members[0])
    signed = packed - 2**64 if 63 in members else packed
    assert inspect_bits.run(signed, found) == 100 * len(members) + members[0]
    assert found.tolist() == members


@pytest.mark.parametrize("compiled", [False, True])
def test_records_behave_the_same_compiled_and_plain(compiled):
    store, outside = Store(), Crate()
    first, second = store.crates
    first.small, first.byte, first.wide, first.items[:] = -20, 250, 2**32 - 1, [1, -2, 4]
    total = (compiled_shuffle.run if compiled else shuffle_crates)(store, address_of(outside))
    assert total == 400 + 3 - 7 + 1 + 2
    assert (second.weight, second.full, second.wide) == (-2.5, True, 2**32 - 1)
    assert (list(first.items), list(second.items)) == ([0, 0, 0], [1, -2, -519 + 501 - 9])
    assert (outside.small, outside.byte, outside.wide) == (-20, 250, 0)


def test_legal_actions_are_kept_at_the_edges_of_each_word():
    state, found, actions = Header(), np.zeros(6, np.int64), [0, 63, 64, 127, 300, MAX_ACTIONS - 1]
    list_allowed.run(state, np.array(actions[::-1]), found)
    assert found.tolist() == actions == [nth_legal(state, index) for index in range(6)]
    assert [action for action in range(-70, MAX_ACTIONS + 70) if allowed.run(state, action)] == actions


@pytest.mark.parametrize("index", [-1, 3, 2**40])
def test_the_checked_build_catches_a_bad_index_and_names_the_rule(index):
    with pytest.raises(IndexError, match="read_item"):
        read_item.run(Crate(), index)
    with pytest.raises(IndexError, match="write_item"):
        write_item.run(Crate(), index, 0)


@pytest.mark.parametrize(
    ("small", "byte", "field"), [(128, 0, "small"), (-129, 0, "small"), (0, 256, "byte"), (0, -1, "byte")]
)
def test_the_checked_build_catches_an_overflow_and_names_the_field(small, byte, field):
    with pytest.raises(OverflowError, match=f"{field} .*write_fields"):
        write_fields.run(Crate(), small, byte)


def test_the_checked_build_allows_the_whole_range_of_an_item_and_no_more():
    crate = Crate()
    for value in (-32768, 32767):
        write_item.run(crate, 2, value)
        assert read_item.run(crate, 2) == crate.items[2] == value
    with pytest.raises(OverflowError):
        write_item.run(crate, 2, 32768)


def test_a_call_by_address_brings_back_the_result_or_the_error():
    crate = Crate()
    crate.byte = 17
    assert call_at.run(other_unit.address(share), crate, 5) == 3
    with pytest.raises(ZeroDivisionError):
        call_at.run(other_unit.address(share), crate, 0)


@pytest.mark.parametrize("record", [bytearray(3), None, 7, [0] * 100], ids=["short", "none", "number", "list"])
def test_a_kernel_refuses_what_cannot_hold_its_record(record):
    with pytest.raises(TypeError):
        read_item.run(record, 0)


@pytest.mark.parametrize(
    "array", [np.zeros(4, np.int32), np.zeros(8, np.int64)[::2], [0]], ids=["narrow", "gaps", "list"]
)
def test_a_kernel_refuses_an_array_of_another_layout(array):
    with pytest.raises((TypeError, ValueError)):
        inspect_bits.run(1, array)
