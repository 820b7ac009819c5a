"""The front end's module is tied to no processor."""

import re

import pytest

import moondog
import moondog_agents
from moondog.compiler import cpu, frontend
from moondog.engine import choosers, kernels, position_kernels
from moondog_agents.searches import root
from tests.support.games import finished, raw


@pytest.mark.slow
def test_a_game_with_its_heuristic_and_search_is_one_module_that_needs_nothing_of_the_host():
    """One game serves, since the PTX of each must assemble too."""
    game = moondog.load("space_dogsbody")
    agent_units = [choosers.unit, *choosers.heuristic(game.definition).units, root.unit]
    module = frontend.build([position_kernels.unit, *agent_units, game.definition.unit], checked=False)
    text = str(module)
    assert (module.triple, module.data_layout) == ("", "")
    needed = [each.name for each in (*module.functions, *module.global_variables) if each.is_declaration]
    assert {each.split(".")[0] for each in needed} == {"llvm"}
    assert not re.search(r"call [^@\n]*%[\w.\"]+\(", text), "a call by address"
    assert not re.search(r"inttoptr|target-cpu|target-features| frem |landingpad", text)
    assert all(module.get_function(f"moondog_kernel_{each}") for each in ("step", "play_seats", "search_each"))


@pytest.mark.slow
def test_the_linked_module_plays_as_the_units_do_apart():
    apart, whole = moondog.load("space_dogsbody", max_rounds=20), moondog.load("space_dogsbody", max_rounds=20)
    units = [kernels.unit, whole.definition.unit]
    whole._kernels = cpu.link(units, [cpu.emit(units, checked=False)])
    assert raw(finished(whole)[0]) == raw(finished(apart)[0])


def test_no_record_holds_an_address(name):
    """Two loads lie at different addresses, and must still have the same bytes."""
    one, other = games = moondog.load(name), moondog.load(name)
    assert bytes(one._rules) == bytes(other._rules)
    assert raw(one.new_state(0, [])) == raw(other.new_state(0))
    first, second = (
        moondog_agents.make("mcts", game).agent._workspace(game.definition.part("heuristic")) for game in games
    )
    assert bytes(first) == bytes(second)
