"""The rules in words, with tables of a pack's components."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from moondog.kit import Content, amounts
from moondog.kit.rulebook import Table, entry_table, for_version, joined, sentence, source_of, table
from moondog.space_dogsbody.model.components import Pack
from moondog.space_dogsbody.model.terms import Resource, Track


def rules(content: Content[Pack], options: Mapping[str, Any], version: int = 0) -> str:
    typed = content.entries
    tables = [*_economy(typed), *_tiles(typed), _missions(typed["missions"]), _reputation(typed["reputation"])]
    pack = content.pack
    text = (Path(__file__).parents[1] / "rules.md").read_text(encoding="utf-8")
    return for_version(
        text,
        version,
        missions=f"{pack.most_missions} mission{'s' * (pack.most_missions > 1)}",
        raiders=f"{pack.most_raiders} Raider{'s' * (pack.most_raiders > 1)}",
        components="\n\n".join(tables),
    )


def _economy(typed: Table) -> Iterator[str]:
    resources = Resource.labels()
    header = ["", *map(str.title, resources)]
    bags, prices, market, pirates = (typed[key] for key in ("bags", "prices", "market", "pirates"))
    shares = [
        [colour.title(), *(f"{bags[colour].get(each, 0) / sum(bags[colour].values()):.0%}" for each in resources)]
        for colour in ("yellow", "red")
    ]
    yield table("Bags", header, shares, source_of(bags))
    paid = [prices["wholesale"][each] for each in resources]
    rows: list[list[Any]] = [
        ["The Wholesale pays", *(f"${price}" for price in paid)],
        ["The Trading Post's markup", *[f"${prices['trading_post_markup']}"] * len(paid)],
    ]
    yield table("Prices", header, rows, source_of(prices))
    stocks = [[market["normal_stock"], market["most_stock"]]]
    yield table("The market variant", ["Normal stock", "Ceiling"], stocks, source_of(market))
    rows = [
        ["Bounty for a Raider", f"${pirates['raider_bounty']}"],
        ["Bounty for the Lair", f"${pirates['lair_bounty']}"],
        ["Least roll that destroys the Lair", pirates["lair_falls_on"]],
        ["Least roll that brings a Raider", pirates["raider_arrives_on"]],
    ]
    yield table("Pirates", ["", "Value"], rows, source_of(pirates))


def _tiles(typed: Table) -> Iterator[str]:
    tiles, setup = typed["tiles"], typed["setup"]
    rows = [[tile["name"], tile["colour"].title(), sentence(tile["kind"]), _contents(tile)] for tile in tiles]
    yield entry_table("Space tiles", ["Tile", "Colour", "Kind", "Holds"], rows, tiles)
    offers = [(tile, offer) for tile in tiles for offer in tile.get("upgrades", [])]
    rows = [[offer["upgrade"].title(), tile["name"], _resources(offer["cost"])] for tile, offer in offers]
    yield table("Upgrades", ["Upgrade", "Station", "Cost"], rows, [source_of(offer, tile) for tile, offer in offers])
    yield table("Starting upgrades", ["Dealt from"], [[joined(setup["starting_upgrades"]).title()]], source_of(setup))


def _contents(tile: Table) -> str:
    nouns = {"yellow_tiles": "yellow tile", "red_tiles": "red tile", "missions": "mission"}
    parts = [f"{tile[key]} {noun}{'s' * (tile[key] > 1)}" for key, noun in nouns.items() if tile.get(key)]
    if tile.get("cash"):
        parts.append(f"${tile['cash']}")
    return joined(parts) + (", once destroyed" if tile["kind"] == "lair" else "")


def _resources(names: list[str]) -> str:
    return amounts(Counter(map(str.title, names)))


def _missions(cards: list[Table]) -> str:
    rows = []
    for card in cards:
        fee = f"${card['fee']}" if "fee" in card else ""
        if "falls_by" in card:
            fee += f", less ${card['falls_by']} a turn"
        needs = _resources(card["needs"]) if "needs" in card else ""
        rows.append([card["name"], card["kind"].title(), card.get("to", ""), needs, fee])
    return entry_table("Missions", ["Card", "Kind", "Destination", "Needs", "Fee"], rows, cards)


def _reputation(tracks: Table) -> str:
    spaces = [(track, space) for track in Track.labels() for space in tracks[track]]
    rows = [[track.title(), at["space"], f"${at['cash']}", f"${at.get('first_bonus', 0)}"] for track, at in spaces]
    header = ["Track", "Space", "Pays", "Bonus for the first"]
    return entry_table("Reputation", header, rows, [space for _, space in spaces], tracks)
