from enum import auto

import pytest

from moondog.compiler.records import (
    Array,
    Int8,
    Int16,
    Names,
    Record,
    UInt8,
    UInt32,
    fields,
    layout,
    size_of,
    sized,
    table,
)
from moondog.engine.actions import Actions


class Point(Record):
    x: Int8
    y: Int16


class Board(Record):
    lit: bool
    points: Array[Point] = sized(2)
    grid: Array[Array[UInt8]] = sized(2, 3)
    weight: float
    total: int


class Marker(Point):
    mark: UInt32


def test_fields_lie_in_order_each_at_its_own_alignment():
    offsets = {name: offset for name, (offset, _) in fields(Board).items()}
    assert offsets == {"lit": 0, "points": 2, "grid": 10, "weight": 16, "total": 24}
    assert size_of(Board) == 32


def test_a_record_starts_as_zeros_and_reads_as_plain_values():
    board = Board()
    assert bytes(board) == bytes(32)
    board.points[1].x = 100
    assert board.points[1].x * board.points[1].x == 10_000
    assert [type(value) for value in (board.lit, board.grid[0][0], board.weight)] == [bool, int, float]


def test_the_outermost_length_comes_first():
    board = Board()
    board.grid[1][0] = 7
    assert bytes(board.grid) == bytes([0, 0, 0, 7, 0, 0])


def test_a_subclass_starts_with_the_fields_of_its_parent():
    marker = Marker()
    marker.y = -300
    assert list(fields(Marker)) == ["x", "y", "mark"]
    assert Point.from_buffer(marker).y == -300


@pytest.mark.parametrize(
    "annotations",
    [{"x": UInt8, "y": Int16}, {"y": Int8, "x": Int16}, {"x": Int16, "y": Int16}],
    ids=["sign", "names", "width"],
)
def test_layouts_of_one_size_are_told_apart(annotations):
    other = type(Record)("Point", (Record,), {"__annotations__": annotations})
    assert size_of(other) == size_of(Point)
    assert layout(other) != layout(Point)


def test_a_table_keeps_its_nesting_and_refuses_what_does_not_fit():
    assert [list(row) for row in table([[1, -2, 3], [4, 5, 6]])] == [[1, -2, 3], [4, 5, 6]]
    with pytest.raises(OverflowError):
        table([256], UInt8)


def test_names_count_from_zero():
    class Tool(Names):
        DRILL = auto()
        SPARE_BED = auto()

    assert (Tool.DRILL, Tool.SPARE_BED) == (0, 1)
    assert Tool.labels() == ("drill", "spare bed")


def test_actions_are_numbered_by_family_with_the_last_word_fastest():
    class Action(Actions):
        PASS = "pass"
        GIVE = "give {} to {}", ("ore", "ice"), (1, 2)
        END = "end"

    assert Action.all_names() == ("pass", "give ore to 1", "give ore to 2", "give ice to 1", "give ice to 2", "end")
    assert (Action.PASS, Action.GIVE, Action.END) == (0, 1, 5)
    assert [Action.split(action) for action in (0, 4, 5)] == [(Action.PASS, 0), (Action.GIVE, 3), (Action.END, 0)]
    assert list(Action.families()) == [0, 1, 1, 1, 1, 5]


def test_a_layout_is_named_by_sizes_since_the_letters_of_c_types_differ_between_systems():
    class Mixed(Record):
        wide: int
        narrow: Array[UInt32] = sized(2)
        flag: bool

    assert layout(Mixed) == "{wide:<i8,narrow:2*<u4,flag:|b1}"
