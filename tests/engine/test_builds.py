"""The benchmark tells when the native build is slower than a portable one."""

from benchmarks.builds import slower_natives
from benchmarks.sampling import ratio


def test_only_a_loss_in_every_round_is_reported():
    speedups = {"noisy": ratio([9, 8, 11], [10, 10, 10]), "stalled": ratio([3, 2, 4], [10, 10, 10])}
    assert slower_natives(speedups) == ["SLOWER THAN A PORTABLE BUILD: stalled is 0.30"]
