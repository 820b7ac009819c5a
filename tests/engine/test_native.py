"""Compiled code does what the same lines do in Python, and the checked build catches what Python would let by."""

import random

import numpy as np
import pytest

from moondog.compiler import Unit, beyond, bits, clear, copy_bytes, count_bits, cpu, hook, local, lowest_bit, mix, rule
from moondog.compiler.records import Array, Int8, Int16, Record, UInt8, UInt32, sized, table
from moondog.engine.header import MAX_ACTIONS, Header, allow, is_legal, nth_legal

unit = Unit("test_native")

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
    outside: Crate


@unit.kernel()
def hashed(key: int, number: int) -> int:
    return mix(key, number)


@unit.kernel()
def inspect_bits(members: int, found: Array[int]) -> int:
    index = 0
    for member in bits(members):
        found[index] = member
        index += 1
    return 100 * count_bits(members) + lowest_bit(members)


@rule
def _scaled(number: int, factor: int = 26, extra: int = 1) -> int:
    return number * factor + extra


@unit.kernel()
def shuffle_crates(store: Store, offset: int) -> int:
    first, total = store.crates[0], 0
    for _ in range(2):
        spare = local(Crate)
        spare.byte += 200  # overflows unless each local starts as zeros
        total += spare.byte
    first.weight = first.small / 8
    first.full = first.wide > 2**31
    store.crates[1] = first
    store.crates[1].items[2] = _scaled(first.small) + _scaled(first.byte, extra=1, factor=2) + SQUARES[1][1]
    copy_bytes(beyond(Crate, store, offset), first, 2)
    for item in first.items:
        total += item
    clear(first.items)
    return total + first.small // 3 + first.small % 3 + len(store.crates)


@unit.kernel()
def read_item(crate: Crate, index: int) -> int:
    return crate.items[index]


@unit.kernel()
def write_item(crate: Crate, index: int, value: int) -> None:
    crate.items[index] = value


@unit.kernel()
def write_fields(crate: Crate, small: int, byte: int) -> None:
    crate.small = small
    crate.byte = byte


@unit.kernel()
def list_allowed(state: Header, actions: Array[int], found: Array[int]) -> None:
    for action in actions:
        allow(state, action)
    for index in range(len(actions)):
        found[index] = nth_legal(state, index)


@unit.kernel()
def allowed(state: Header, action: int) -> bool:
    return is_legal(state, action)


@hook
def divide(crate: Crate, parts: int) -> int: ...


def share(crate: Crate, parts: int) -> int:
    return crate.byte // parts


@unit.kernel()
def call_hook(crate: Crate, number: int) -> int:
    return divide(crate, number)


@unit.kernel(by_row=True, parallel=True)
def flag_odd(row: int, numbers: Array[int]) -> bool:
    numbers[row] += 1
    return numbers[row] % 2 == 0


other_unit = Unit("test_native_callee", {divide: share})


def compiled():
    return cpu.load(unit, other_unit)


def test_mix_is_the_same_compiled_and_plain():
    rng = random.Random(0)
    numbers = [0, 1, -1, 2**63 - 1, -(2**63), *(rng.getrandbits(63) for _ in range(20))]
    for key in numbers:
        for number in numbers:
            assert 0 <= compiled().hashed(key, number) == mix(key, number) < 2**63


@pytest.mark.parametrize("members", [[0], [3, 4], [0, 31, 32, 62], [5, 63], list(range(64))])
def test_bit_sets_are_the_same_compiled_and_plain(members):
    packed, found = sum(1 << member for member in members), np.zeros(len(members), np.int64)
    assert (list(bits(packed)), count_bits(packed), lowest_bit(packed)) == (members, len(members), members[0])
    signed = packed - 2**64 if 63 in members else packed
    assert compiled().inspect_bits(signed, found) == 100 * len(members) + members[0]
    assert found.tolist() == members


@pytest.mark.parametrize("plain", [False, True])
def test_records_behave_the_same_compiled_and_plain(plain):
    store = Store()
    (first, second), outside = store.crates, store.outside
    first.small, first.byte, first.wide, first.items[:] = -20, 250, 2**32 - 1, [1, -2, 4]
    total = (shuffle_crates if plain else compiled().shuffle_crates)(store, Store.outside.offset)
    assert total == 400 + 3 - 7 + 1 + 2
    assert (second.weight, second.full, second.wide) == (-2.5, True, 2**32 - 1)
    assert (list(first.items), list(second.items)) == ([0, 0, 0], [1, -2, -519 + 501 - 9])
    assert (outside.small, outside.byte, outside.wide) == (-20, 250, 0)


def test_legal_actions_are_kept_at_the_edges_of_each_word():
    state, found, actions = Header(), np.zeros(6, np.int64), [0, 63, 64, 127, 300, MAX_ACTIONS - 1]
    compiled().list_allowed(state, np.array(actions[::-1]), found)
    assert found.tolist() == actions == [nth_legal(state, index) for index in range(6)]
    assert [action for action in range(-70, MAX_ACTIONS + 70) if compiled().allowed(state, action)] == actions


@pytest.mark.parametrize("index", [-1, 3, 2**40])
def test_the_checked_build_catches_a_bad_index_and_names_the_rule(index):
    with pytest.raises(IndexError, match="read_item"):
        compiled().read_item(Crate(), index)
    with pytest.raises(IndexError, match="write_item"):
        compiled().write_item(Crate(), index, 0)


@pytest.mark.parametrize(
    ("small", "byte", "field"), [(128, 0, "small"), (-129, 0, "small"), (0, 256, "byte"), (0, -1, "byte")]
)
def test_the_checked_build_catches_an_overflow_and_names_the_field(small, byte, field):
    with pytest.raises(OverflowError, match=f"write_fields: {field} overflows"):
        compiled().write_fields(Crate(), small, byte)


def test_the_checked_build_allows_the_whole_range_of_an_item_and_no_more():
    crate = Crate()
    for value in (-32768, 32767):
        compiled().write_item(crate, 2, value)
        assert compiled().read_item(crate, 2) == crate.items[2] == value
    with pytest.raises(OverflowError):
        compiled().write_item(crate, 2, 32768)


def test_a_call_of_a_hook_brings_back_the_result_or_the_error():
    crate = Crate()
    crate.byte = 17
    assert compiled().call_hook(crate, 5) == 3
    with pytest.raises(ZeroDivisionError):
        compiled().call_hook(crate, 0)


@pytest.mark.parametrize("record", [bytearray(3), None, 7, [0] * 100], ids=["short", "none", "number", "list"])
def test_a_kernel_refuses_what_cannot_hold_its_record(record):
    with pytest.raises(TypeError):
        compiled().read_item(record, 0)


@pytest.mark.parametrize(
    "array", [np.zeros(4, np.int32), np.zeros(8, np.int64)[::2], [0]], ids=["narrow", "gaps", "list"]
)
def test_a_kernel_refuses_an_array_of_another_layout(array):
    with pytest.raises((TypeError, ValueError)):
        compiled().inspect_bits(1, array)


def test_a_hook_that_no_unit_provides_is_refused():
    with pytest.raises(LookupError, match="divide"):
        cpu.load(unit)


def test_a_row_kernel_runs_every_row_and_gives_the_first_that_it_flagged():
    numbers = np.array([0, 2, 5, 7, 4])
    assert [compiled().flag_odd(count, numbers.copy()) for count in (0, 2, 5)] == [-1, -1, 2]
    compiled().flag_odd(4, numbers)
    assert numbers.tolist() == [1, 3, 6, 8, 4]


@pytest.mark.parametrize("arguments", [(), (1,), (1, 2, 3), (1, "2"), (1.0, 2), (2**63, 0)])
def test_a_kernel_refuses_other_arguments_than_its_own(arguments):
    with pytest.raises((TypeError, OverflowError)):
        compiled().hashed(*arguments)
