"""Reads the effect vocabulary of a pack: costs, gains, abilities and project cards."""

from collections.abc import Container, Sequence

from moondog.kit import Array, Entry, bits
from moondog.shackleton_base.model.components import Ability, Bundle, Exchange, Project
from moondog.shackleton_base.model.counts import FIRST_TOKEN, STOCKED_GOODS, TOKEN_KINDS
from moondog.shackleton_base.model.terms import Good, Per, When

MOST_OF_A_GOOD = 20
MOST_GOODS_IN_A_BUNDLE = 4
MOST_VP = 30

_GOODS = list(Good)
_KEYS = [good.name.lower() for good in Good]
_PAYABLE = [good for good in Good if good <= Good.ENERGY and good != Good.DEFENCE_STEPS]
_DISCOUNTS = (When.COMMAND_DISCOUNT, When.PROJECT_DISCOUNT, When.UPKEEP_DISCOUNT)
# Rough values in Credits, by which the observation sums up unlike gains.
_WORTH: dict[int, int] = {
    Good.CREDITS: 1,
    Good.RARE_EARTH: 4,
    Good.ENERGY: 2,
    Good.VP: 2,
    Good.REPUTATION: 2,
    Good.ASTRONAUTS: 6,
}
_USUAL_WORTH = 3
# Version 0 shows the goods that tokens give as one group.
_GROUP_OF = [min(good, FIRST_TOKEN) if good < STOCKED_GOODS else good - TOKEN_KINDS + 1 for good in range(len(Good))]


def read_bundle(entry: Entry, key: str, bundle: Bundle, goods: Sequence[Good] = _GOODS) -> None:
    amounts = entry.amounts(key, [_KEYS[good] for good in goods], MOST_OF_A_GOOD)
    for good, amount in zip(goods, amounts, strict=True):
        if amount > 0:
            bundle.amounts[good] = amount
            bundle.goods |= 1 << good
    if bundle.goods.bit_count() > MOST_GOODS_IN_A_BUNDLE:
        entry.fail(f"{key} may name at most {MOST_GOODS_IN_A_BUNDLE} goods")


def read_cost(entry: Entry, bundle: Bundle) -> None:
    read_bundle(entry, "cost", bundle, _PAYABLE)


def read_exchange(entry: Entry, exchange: Exchange) -> None:
    read_cost(entry, exchange.cost)
    read_bundle(entry, "gain", exchange.gain)
    if not exchange.cost.goods:
        entry.fail("cost must name at least one good")


def worth(bundle: Bundle, without: Container[int] = ()) -> int:
    counted = (good for good in bits(bundle.goods) if good not in without)
    return sum(bundle.amounts[good] * _WORTH.get(good, _USUAL_WORTH) for good in counted)


def read_ability(entry: Entry, ability: Ability) -> None:
    ability.when = entry.choice("when", When.labels(), default=When.NEVER)
    if ability.when == When.NEVER:
        return
    if ability.when in _DISCOUNTS:
        read_bundle(entry, "gain", ability.gain, [Good.CREDITS])
    else:
        read_bundle(entry, "gain", ability.gain, [Good.VP] if ability.when == When.GAME_END else _GOODS)
        ability.per = entry.choice("per", Per.labels(), default=Per.ONCE)
    if not ability.gain.goods:
        entry.fail("an ability needs a gain")
    ability.worth = worth(ability.gain)


def read_project(entry: Entry, project: Project) -> None:
    project.vp = entry.integer("vp", 0, MOST_VP)
    read_bundle(entry, "now", project.now)
    ability = project.ability
    read_ability(entry, ability)
    if ability.when == When.ACTION:
        read_cost(entry, ability.cost)
        ability.once_per_round = entry.flag("once_per_round")
    view = project.face
    view.vp = min(1, project.vp / 10)
    _group(project.now, view.now)
    view.when[ability.when] = 1
    _group(ability.gain, view.gain)
    view.per = ability.per / (len(Per) - 1)
    view.cost = min(1, worth(ability.cost) / 10)
    view.once_per_round = ability.once_per_round


def _group(bundle: Bundle, groups: Array[float]) -> None:
    amounts: dict[int, int] = {}
    for good in bits(bundle.goods):
        amounts[_GROUP_OF[good]] = amounts.get(_GROUP_OF[good], 0) + bundle.amounts[good]
    for group, amount in amounts.items():
        groups[group] = amount / (amount + 2)
