"""Generated packs. What the rules text fixes stays, and so do all names.

Each way of earning gets a rate of its own, so which pays best differs from pack to pack.
A released family never changes.
"""

from typing import Any

from moondog.kit import Dice
from moondog.space_dogsbody.model.components import MAX_PRICE
from moondog.space_dogsbody.model.terms import Resource

Table = dict[str, Any]

_RATES = (40, 70, 100, 150, 220)  # in per cent of the standard pack's pay
_FIRST_UPGRADES = ("Cargo Bay", "Engineering Bay", "Drill", "Laser", "Spare Bed", "Booster", "Business Cards")


def vary_pack(pack: Table, dice: Dice) -> None:
    _vary_prices(pack["prices"], dice)
    _vary_pirates(pack["pirates"], dice)
    _vary_tracks(pack["reputation"], dice)
    _vary_stations([tile for tile in pack["tiles"] if tile["kind"] == "station"], dice)
    _vary_finds(pack["tiles"], dice)
    _vary_missions([card for card in pack["missions"] if card["kind"] != "tourist"], dice)
    pack["setup"]["starting_upgrades"] = dice.shuffled(_FIRST_UPGRADES)[:4]


def _paid(amount: int, rate: int, dice: Dice, least: int = 0) -> int:
    return max(least, min(dice.scaled(amount, rate), MAX_PRICE))


def _resources(dice: Dice, count: int) -> list[str]:
    return [dice.pick(Resource.labels()) for _ in range(count)]


def _vary_prices(prices: Table, dice: Dice) -> None:
    best = dice.pick((1, 2, 3, 4, 6))
    worths = dice.shuffled((1, 1, dice.number(1, best), dice.number(1, best), best))
    prices["wholesale"] = dict(zip(Resource.labels(), worths, strict=True))
    prices["trading_post_markup"] = dice.number(1, 2)


def _vary_pirates(pirates: Table, dice: Dice) -> None:
    bounty = dice.pick((0, 1, 2, 4, 6))
    pirates |= {"raider_bounty": bounty, "lair_bounty": bounty + dice.number(0, 6)}
    pirates |= {"lair_falls_on": dice.number(2, 6), "raider_arrives_on": dice.number(3, 6)}


def _vary_tracks(tracks: Table, dice: Dice) -> None:
    for rewards in (each for each in tracks.values() if isinstance(each, list)):
        rate = dice.pick(_RATES)
        for reward in (each for each in rewards if each.get("source") != "rules"):
            reward |= {"cash": _paid(reward["cash"], rate, dice), "first_bonus": dice.number(0, 3)}


def _vary_stations(stations: list[Table], dice: Dice) -> None:
    offers = dice.shuffled(offer for station in stations for offer in station["upgrades"])
    for station in stations:
        station["upgrades"] = [offers.pop() for _ in station["upgrades"]]
        for offer in station["upgrades"]:
            offer["cost"] = _resources(dice, dice.pick((1, 1, 2, 2, 3)))


def _vary_finds(tiles: list[Table], dice: Dice) -> None:
    for tile in tiles:
        for key in ("yellow_tiles", "red_tiles"):
            if key in tile:
                tile[key] = dice.number(2, 4) if tile["kind"] == "asteroid belt" else dice.number(1, 3)
        if "cash" in tile:
            tile["cash"] = dice.number(1, 8)


def _vary_missions(cards: list[Table], dice: Dice) -> None:
    rates = {kind: dice.pick(_RATES) for kind in ("supply", "package", "urgent", "passenger")}
    for card, to in zip(cards, dice.shuffled(card["to"] for card in cards), strict=True):
        card |= {"to": to, "fee": _paid(card["fee"], rates[card["kind"]], dice, least=1)}
        if "needs" in card:
            card["needs"] = _resources(dice, len(card["needs"]))
