"""Valid packs at random, from the limits in docs/content-packs.md. Most numbers are at an end of their range."""

from tests.packs.editing import DOGSBODY, SHACKLETON, edited

RESOURCES = ["cylium", "cubon", "isolene", "starbon", "diamantium"]
UPGRADES = [
    *("cargo bay", "engineering bay", "drill", "spare bed", "booster", "laser", "advertising space"),
    *("business cards", "double laser", "luxury cabin", "advertising deal", "jolly roger"),
]
STOCKED_KINDS = ["asteroid belt", "salvage", "vortex", "lair"]
FREE_KINDS = ["trading post", "station", "asteroid belt", "settlement", "salvage", "vortex"]
TOURISTS = ["geek", "consumerist", "thrill seeker", "curious"]

ASTRONAUTS = ["engineer", "technician", "scientist"]
PAYABLE = [
    *("credits", "titanium", "rare_earth", "bookings", "helium", "ice_samples", "rock_samples", "dust_samples"),
    *("plants", "robots", "crates", "energy"),
]
GOODS = [*PAYABLE, "defence_steps", "reputation", "vp", "activations", "astronauts"]
DISCOUNTS = ["command discount", "project discount", "upkeep discount"]
LASTING = [
    *("income", "game end", "build", "fund", "panel", "gateway", "board action"),
    *(f"{astronaut} at crater" for astronaut in ASTRONAUTS),
    *DISCOUNTS,
]
PER = ["once", *ASTRONAUTS, "dome", "workshop", "laboratory", "project", "progress"]

# The chances of the lowest and of the highest value, for prices and for everything else.
MOODS = {
    "least": ((1, 0), (1, 0)),
    "most": ((0, 1), (0, 1)),
    "lavish": ((1, 0), (0, 1)),
    "harsh": ((0, 1), (1, 0)),
    "cheap": ((0.9, 0), (0.3, 0.4)),
    "mixed": ((0.4, 0.2), (0.3, 0.3)),
}


class Dice:
    def __init__(self, rng, mood):
        self.rng, (self._prices, self._others) = rng, MOODS[mood]

    def number(self, least, most, price=False):
        (low, high), roll = self._prices if price else self._others, self.rng.random()
        return least if roll < low else most if roll < low + high else self.rng.randint(least, most)

    def numbers(self, least, most, count, price=False):
        return [self.number(least, most, price) for _ in range(count)]

    def some(self, names, least, most, price=False):
        names = list(names)
        return self.rng.sample(names, self.number(least, min(most, len(names)), price))

    def favourites(self, names):
        """All, or a few: a pack that piles up one effect reaches limits that a varied one does not."""
        return self.rng.sample(names, self.rng.choice([1, 2, len(names)]))


class DogsbodyMaker(Dice):
    def pack(self):
        number, pack = self.number, edited(DOGSBODY)
        pack["bags"] = {bag: {name: number(1, 100) for name in self.some(RESOURCES, 1, 5)} for bag in ("yellow", "red")}
        pack["prices"] = {"wholesale": {name: number(1, 20) for name in RESOURCES}}
        pack["prices"]["trading_post_markup"] = number(1, 20, price=True)
        pack["market"] = {"normal_stock": (normal := number(1, 5)), "most_stock": number(normal, 8)}
        pack["pirates"] = {key: number(0, 20) for key in ("raider_bounty", "lair_bounty")}
        pack["pirates"] |= {key: number(1, 6, price=True) for key in ("lair_falls_on", "raider_arrives_on")}
        pack["setup"] = {"starting_upgrades": self.rng.choices(self.favourites(UPGRADES), k=number(4, 12))}
        pack["reputation"] = {track: self.track() for track in ("sheriff", "merchant", "freelancer", "hacker")}
        pack["tiles"] = self.tiles()
        kinds = self.favourites(["supply", "package", "urgent", "passenger"])
        count = number(1, 40)
        cards = [{"kind": "tourist", "tourist": each} for each in self.some(TOURISTS, 0, count)]
        cards += [self.mission(self.rng.choice(kinds)) for _ in range(count - len(cards))]
        pack["missions"] = [card | {"name": f"Card {index}"} for index, card in enumerate(cards)]
        return pack

    def track(self):
        spaces = [0]
        for most in 28, 29, 30:
            spaces.append(self.number(spaces[-1] + 1, most, price=True))
        return [{"space": each, "cash": self.number(0, 20), "first_bonus": self.number(0, 20)} for each in spaces[1:]]

    def tiles(self):
        kinds = ["wholesale", "warpgate", "warpgate", "asteroid belt"]
        kinds += self.rng.choices(self.favourites(FREE_KINDS), k=19)
        self.rng.shuffle(kinds)
        colours = ["green"] * 5 + ["yellow"] * 10 + ["red"] * 10
        return [
            {"name": f"Tile {index}", "colour": colour, "kind": kind, "missions": self.number(0, 2), **self.site(kind)}
            for index, (colour, kind) in enumerate(zip(colours, ["bank", *kinds, "lair"], strict=True))
        ]

    def site(self, kind):
        if kind == "station":
            offers = self.some(UPGRADES, 1, 12)
            return {"upgrades": [{"upgrade": upgrade, "cost": self.resources()} for upgrade in offers]}
        if kind == "asteroid belt":
            first, second = self.rng.sample(["yellow_tiles", "red_tiles"], 2)
            return {first: self.number(1, 6), second: self.number(0, 6)}
        stock = {"yellow_tiles": self.number(0, 6), "red_tiles": self.number(0, 6), "cash": self.number(0, 20)}
        return stock if kind in STOCKED_KINDS else {}

    def resources(self):
        return self.rng.choices(self.favourites(RESOURCES), k=self.number(1, 5, price=True))

    def mission(self, kind):
        more = {"supply": {"needs": self.resources()}, "urgent": {"falls_by": self.number(1, 20)}}.get(kind, {})
        return {"kind": kind, "to": f"Tile {self.rng.randrange(25)}", "fee": self.number(1, 20), **more}


class ShackletonMaker(Dice):
    def pack(self):
        number, numbers, pack = self.number, self.numbers, edited(SHACKLETON)
        self.goods, self.whens, self.pers = map(self.favourites, (GOODS, LASTING, PER))
        self.payable = self.rng.choice([["credits"], ["energy"], PAYABLE])
        pack["crater"] = {
            "rare_earth_sectors": self.some(range(1, 19), 1, 18),
            "neutral_domes": self.rng.sample(range(7, 19), 2),
            "fees": numbers(1, 3, 30, price=True),
        }
        pack["energy"] = {"panels": numbers(1, 2, 18), "reputation_marks": self.some(range(1, 13), 1, 12)}
        pack["energy"]["price"] = number(1, 20, price=True)
        pack["commands"] = {f"players_{count}": numbers(0, 20, 2 * count + 1, price=True) for count in (2, 3, 4)}
        pack["reputation"] = {key: numbers(0, 15, 4, price=True) for key in ("actions", "upkeep", "goal_bonus")}
        pack["leaders"] = {key: numbers(0, 20, 2, self.rng.random() < 0.5) for key in pack["leaders"]}
        del pack["leaders"]["source"]
        pack["structures"] = {kind: self.structure() for kind in ("workshop", "laboratory", "headquarters")}
        pack["structures"]["domes"] = [self.structure() | {"bonus": self.gain()} for _ in range(5)]
        pack["structures"]["laboratory_types"] = self.rng.choices(ASTRONAUTS, k=3)
        for shuttle, label in zip(pack["shuttles"], [1, 99, *self.rng.sample(range(2, 99), 13)], strict=True):
            crew = self.rng.choices(self.favourites(ASTRONAUTS), k=6)
            shuttle |= {f"{kind}s": crew.count(kind) for kind in ASTRONAUTS}
            shuttle |= {"number": label, "cargo": self.gain(PAYABLE[:3])}
        for (name, old), own in zip(pack["corporations"].items(), self.boards(), strict=True):
            pack["corporations"][name] = self.sheet([card["name"] for card in old["projects"]]) | own
        return pack

    def structure(self):
        return {"cost": {good: self.number(0, 8, price=True) for good in ("titanium", "rare_earth", "energy")}}

    def gain(self, goods=None, least=0):
        return {good: self.number(1, 20) for good in self.some(goods or self.goods, least, 4)}

    def cost(self, least=1):
        return {good: self.number(1, 20, price=True) for good in self.some(self.payable, least, 4, price=True)}

    def exchange(self):
        return {"cost": self.cost(), "gain": self.gain()}

    def ability(self, when):
        if when in DISCOUNTS:
            return {"when": when, "gain": self.gain(["credits"], 1)}
        gain = self.gain(["vp"] if when == "game end" else None, 1)
        action = {"cost": self.cost(0), "once_per_round": self.rng.random() < 0.3} if when == "action" else {}
        return {"when": when, "gain": gain, "per": self.rng.choice(self.pers), **action}

    def sheet(self, names):
        number = self.number
        whens = (["action"] * number(0, 2) + self.rng.choices([*self.whens * 3, None], k=8))[:8]
        self.rng.shuffle(whens)
        return {
            "prices": [
                {"credits": number(0, 20, price=True), "requirement": needed, "consumption": number(0, needed)}
                for needed in self.numbers(0, 12, 5, price=True)
            ],
            "goals": [
                {"needs": number(1, 50, price=True), "vp": number(0, 30), "slots": self.numbers(0, 4, 3)}
                for _ in range(3)
            ],
            "projects": [
                {"name": name, "vp": number(0, 30), "now": self.gain(), **(self.ability(when) if when else {})}
                for name, when in zip(names, whens, strict=True)
            ],
        }

    def vp(self, *keys):
        return {key: self.number(0, 30) for key in keys}

    def boards(self):
        number, numbers, exchange, gain = self.number, self.numbers, self.exchange, self.gain
        yield {"tourist": exchange(), "fare": gain(), "prizes": numbers(0, 30, 4)}
        yield {
            "holds": [exchange() for _ in range(6)],
            "biggest_shipper": gain(),
            "prizes": numbers(0, 30, 4),
            **self.vp("vp_per_helium"),
        }
        yield {
            "contracts": [exchange() | {"name": f"Contract {index}"} for index in range(number(3, 24))],
            **self.vp("vp_per_contract_and_laboratory", "vp_per_set"),
        }
        yield {
            "greenhouse": exchange(),
            "most_greenhouses": number(1, 10),
            "harvest": gain(),
            **self.vp("vp_per_meal", "vp_per_structure"),
        }
        yield {
            "least_energy": number(0, 12, price=True),
            "titanium": exchange(),
            "rare_earth": exchange(),
            "asteroids": [{"strength": number(0, 20), "slot": number(1, 30)} for _ in range(number(3, 12))],
            "prizes": numbers(0, 30, 4),
            **self.vp("vp_lost_per_size"),
        }
        yield {
            "technologies": [
                {"name": f"Technology {index}", "cost": self.cost(0), **self.ability(self.rng.choice(self.whens))}
                for index in range(6)
            ],
            "ore_per_robot": number(1, 20),
            "upkeep_saved_per_robot": number(0, 20),
            "vp_by_technologies": numbers(0, 60, 6),
        }
        yield {
            "berths": [exchange() | {"seat": self.rng.choice(ASTRONAUTS)} for _ in range(6)],
            "boarding": gain(),
            "module_vp": numbers(0, 30, 4),
            **self.vp("crewed_vp"),
        }


def valid_pack(name, rng, mood):
    return {DOGSBODY: DogsbodyMaker, SHACKLETON: ShackletonMaker}[name](rng, mood).pack()
