"""A GPU proves that it plays as the CPU does before it plays for a user."""

import ctypes

import pytest

import moondog
import moondog_agents
from moondog.compiler import cache
from moondog.compiler.units import slots
from moondog.engine import choosers, position_kernels, self_check, tensors
from tests.support.devices import StandIn
from tests.support.games import load

RULE_KERNELS = [kernel.function.__name__ for kernel in position_kernels.ON_DEVICES]
CHOOSER_KERNELS = [kernel.function.__name__ for kernel in (*choosers.ON_DEVICES, *choosers.rating_unit.kernels)]


@pytest.fixture(autouse=True)
def new_machine(monkeypatch, tmp_path):
    """It has the compiled code, and no verdict yet."""
    fetch = cache.fetch

    def fetch_verdicts_apart(name, key, build):
        return fetch(tmp_path / name if name.endswith("self-check") else name, key, build)

    monkeypatch.setattr(cache, "fetch", fetch_verdicts_apart)
    monkeypatch.setattr(tensors, "_proven", set())


def card(kind="a card", faulty=None, launches=None):
    """A stand-in that notes its launches, and flips the last bit that the kernel `faulty` is given."""

    class Card(StandIn):
        def _describe(self):
            return kind

        def _launch(self, units, kernel, count, words):
            super()._launch(units, kernel, count, words)
            if launches is not None:
                launches.append(kernel.function.__name__)
            if kernel.function.__name__ == faulty:
                kinds = [slot.kind for slot in slots(kernel.function)[1:-1]]
                end = len(words) - kinds[::-1].index("array")
                start, length, stride = words[end - 3 : end]
                ctypes.c_uint8.from_address(start + length * stride - 1).value ^= 1

    return Card


@pytest.fixture
def short_check(monkeypatch):
    for name in ("STEPS", "CHOOSER_STEPS", "STEPS_APART"):
        monkeypatch.setattr(self_check, name, 2)


@pytest.mark.usefixtures("short_check")
@pytest.mark.parametrize("kernel", RULE_KERNELS)
def test_one_wrong_bit_from_any_kernel_is_a_device_error_every_time(kernel):
    for _ in range(2):
        with pytest.raises(moondog.DeviceError, match=f"does not play shackleton_base-v1 .* kernel {kernel} gives"):
            card(faulty=kernel)(load("shackleton_base-v1"))


@pytest.mark.usefixtures("short_check")
@pytest.mark.parametrize("kernel", CHOOSER_KERNELS)
def test_a_heuristic_is_checked_before_it_chooses_rates_or_plays_out(kernel):
    game = load("shackleton_base-v1")
    positions = game.new_positions(4, 0, card(faulty=kernel)(game))
    agent = moondog_agents.make("heuristic", game)
    for use in (
        lambda: agent.act_batch(positions),
        positions.heuristic_values,
        lambda: positions.playouts("heuristic"),
    ):
        with pytest.raises(moondog.DeviceError, match=f"kernel {kernel} gives other bytes"):
            use()


@pytest.mark.parametrize("name", ["shackleton_base-v1", "space_dogsbody-v1"])
def test_a_fault_that_shows_only_when_a_game_ends_is_caught(name):
    class ForgetsToPay(card()):
        def _launch(self, units, kernel, count, words):
            super()._launch(units, kernel, count, words)
            if kernel.function is position_kernels.step_and_restart:
                start, length, stride = words[-9:-6]
                ctypes.memset(start, 0, length * stride)  # the rewards, which are 0 until the end

    with pytest.raises(moondog.DeviceError, match="kernel step_and_restart"):
        ForgetsToPay(load(name, players=4))


@pytest.mark.usefixtures("short_check")
def test_the_verdict_is_kept_for_that_game_on_that_kind_of_card():
    def is_checked(kind, name, **options):
        tensors._proven.clear()  # as in a new process
        card(kind, launches=(launches := []))(load(name, **options))
        return bool(launches)

    assert is_checked("one", "shackleton_base-v1")
    assert not is_checked("one", "shackleton_base-v1", players=3)
    assert is_checked("another", "shackleton_base-v1")
    assert is_checked("one", "space_dogsbody-v1")
