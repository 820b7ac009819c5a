import collections

import pytest

import moondog
from moondog.compiler import Unit, cpu, rule
from moondog.compiler.frontend import lowering
from moondog.compiler.records import Int8, Names, Record, UInt16
from tests.support import processes
from tests.support.games import OUR_GAMES


class Pair(Record):
    small: Int8
    large: UInt16


class Size(Names):
    BIG = 5


@rule
def double(number: int) -> int:
    return 2 * number


def double_each(pair: Pair) -> int:
    return double(pair.small) + double(pair.large) + double(Size.BIG) + double(3) + double(pair.small > 0)


def double_twice(number: int) -> int:
    return double(double(number))


def test_each_rule_compiles_once_whatever_it_is_given_and_whoever_calls_it(tmp_path, monkeypatch):
    compiled, original = collections.Counter(), lowering.lower

    def counting(function, *rest):
        compiled[function] += 1
        return original(function, *rest)

    monkeypatch.setenv("MOONDOG_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(lowering, "lower", counting)
    unit = Unit("doubling")
    unit.kernel()(double_each), unit.kernel()(double_twice)
    assert not compiled
    assert cpu.load(unit).double_each(Pair(100, 60_000)) == 200 + 120_000 + 10 + 6 + 2
    assert cpu.load(unit).double_twice(3) == 12
    assert [compiled[function] for function in (double, double_each, double_twice)] == [1, 1, 1]


def test_importing_and_loading_compile_nothing_and_bring_in_no_heavy_library(tmp_path):
    code = """
        import sys
        import moondog
        assert not [name for name in moondog.games() if f"moondog.{name}" in sys.modules]
        for name in moondog.games():
            moondog.load(name).action_names
        print(*sys.modules)
    """
    out, err = processes.run(code, MOONDOG_CACHE_DIR=tmp_path)
    heavy = {"torch", "ray", "stable_baselines3", "matplotlib", "pygame", "PIL", "numba", "scipy", "moondog_agents"}
    assert not heavy & set(out.split())
    assert err == ""
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", OUR_GAMES)
def test_all_options_share_one_compiled_game(name):
    two, four = moondog.load(name), moondog.load(name, players=4, reward="score")
    assert two._kernels is four._kernels


@pytest.mark.parametrize("name", OUR_GAMES)
def test_another_process_finds_each_unit_in_the_cache_and_needs_no_numba(name):
    code = f"""
        import sys, moondog_agents
        moondog_agents.match({name!r}, ["heuristic", "mcts:1"], 1)
        print("numba" in sys.modules)
    """
    processes.run(code, PYTHONHASHSEED=1)
    assert processes.run(code, PYTHONHASHSEED=2) == ("False", "")
