import collections
import itertools
import math

import numpy as np
import pytest

from moondog.compiler import mix
from moondog.engine.chance import (
    Purpose,
    Stream,
    below,
    fraction,
    log,
    open_stream,
    reshuffle,
    sample_bits,
    scale,
    shuffle,
    weighted,
)
from tests.support.frequencies import assert_drawn_from


def stream(seed=0, purpose=Purpose.DEAL):
    opened = Stream()
    open_stream(opened, seed, purpose)
    return opened


def test_mix_is_two_rounds_of_splitmix64():
    """From seed 0 SplitMix64 first gives this number. Given its negative, the second round would start from 0."""
    first_output, golden = 0xE220A8397B1DCDAF, 0x9E3779B97F4A7C15
    cancelling = -first_output * pow(golden, -1, 2**64) % 2**64
    assert mix(0, cancelling) == first_output >> 1


def test_two_rolls_in_a_row_are_uniform_and_independent():
    dice = stream()
    rolls = [(below(dice, 6), below(dice, 6)) for _ in range(7200)]
    assert_drawn_from(rolls, dict.fromkeys(itertools.product(range(6), repeat=2), 1))


def test_the_first_rolls_of_neighbouring_seeds_are_independent():
    rolls = [(below(stream(seed), 4), below(stream(seed + 1), 4)) for seed in range(0, 6400, 2)]
    assert_drawn_from(rolls, dict.fromkeys(itertools.product(range(4), repeat=2), 1))


def test_no_two_small_pairs_mix_alike_and_every_bit_is_fair():
    mixed = np.array([mix(key, number) for key in range(300) for number in range(300)])
    assert len(np.unique(mixed)) == 90_000
    assert all(abs((mixed >> bit & 1).mean() - 0.5) < 0.01 for bit in range(63))


def test_each_purpose_has_its_own_stream():
    assert len({below(stream(5, purpose), 2**30) for purpose in Purpose}) == len(Purpose)


@pytest.mark.parametrize("count", [1, 2, 7, 2**31 - 1])
def test_the_least_and_the_most_luck_stay_in_range(count):
    assert (scale(0, count), scale(2**63 - 1, count)) == (0, count - 1)
    assert 0 < fraction(0) < fraction(2**63 - 1) < 1


def test_weighted_draws_follow_the_weights():
    dice = stream()
    assert_drawn_from([weighted(dice, [0, 1, 0, 5, 2, 0]) for _ in range(4000)], {1: 1, 3: 5, 4: 2})


def test_a_shuffle_gives_every_order_of_its_span_equally_often():
    dice, orders = stream(), []
    for _ in range(4800):
        shuffle(dice, items := [9, 0, 1, 2, 3, 8], 1, 5)
        orders.append(tuple(items))
    assert_drawn_from(orders, {(9, *order, 8): 1 for order in itertools.permutations(range(4))})


def test_a_sample_of_bits_gives_every_subset_of_its_size_equally_often():
    dice, members = stream(), (0, 3, 4, 62)
    samples = [sample_bits(dice, sum(1 << each for each in members), 2) for _ in range(3000)]
    assert_drawn_from(samples, {(1 << a) + (1 << b): 1 for a, b in itertools.combinations(members, 2)})


def test_a_reshuffle_owes_nothing_to_the_old_order():
    results = collections.defaultdict(set)
    for seed, order in itertools.product(range(10), itertools.permutations([1, 2, 2, 7])):
        reshuffle(stream(seed), items := [9, *order, 0], 1, 5)
        assert (items[0], sorted(items[1:5]), items[5]) == (9, [1, 2, 2, 7], 0)
        results[seed].add(tuple(items))
    assert all(len(found) == 1 for found in results.values())
    assert len(set().union(*results.values())) > 3


@pytest.mark.parametrize("number", [2.0**-53, 1e-9, 0.3, 0.7499, 0.75, 1 - 2.0**-53, 1.0, 1.4999, 1.5, math.e, 37.0])
def test_our_logarithm_is_the_hosts(number):
    assert log(number) == pytest.approx(math.log(number), rel=1e-15, abs=0)
