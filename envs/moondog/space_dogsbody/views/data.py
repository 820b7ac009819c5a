"""A position as JSON data, with what the viewer may not know left as None."""

from typing import Any

from moondog.kit import Content, bits, counted
from moondog.space_dogsbody.model.components import NONE, RESOURCES, Pack
from moondog.space_dogsbody.model.sector import FIRST_WILD, FIRST_YELLOW, SPACES, space_name
from moondog.space_dogsbody.model.state import Phase, State, Stowage, is_face_up
from moondog.space_dogsbody.model.terms import Colour, Kind, Mission, Tourist, Track
from moondog.space_dogsbody.rules import cargo, trade, upgrades

_DEEDS = ("installed", "traded", "destroyed", "explored", "warped")


def to_dict(state: State, content: Content[Pack], viewer: int | None) -> dict[str, Any]:
    cards = content.names["card"]
    deck = [cards[state.deck[index]] for index in reversed(range(state.deck_size))]
    return {
        "round": state.round,
        "market": content.pack.market,
        "ending": state.ending,
        "turn": None if state.over else _turn(state, content),
        "ships": [_ship(state, content, seat, viewer) for seat in range(state.players)],
        "spaces": [_space(state, content, space, viewer) for space in range(SPACES)],
        "raiders": [space_name(state.raiders[raider]) for raider in range(state.raider_count)],
        "lair_destroyed": state.lair_destroyed,
        "reputation_rewards": {
            track: [{"space": each.space, "cash": each.cash, "first_bonus": each.first_bonus} for each in highlights]
            for track, highlights in zip(Track.labels(), content.pack.highlights, strict=True)
        },
        "deck_size": len(deck),
        "deck": deck if viewer is None else None,
        "discards": [cards[card] for card in bits(state.discards)],
    } | ({"face_down_upgrades": _reminder(state, content)} if content.pack.remembered else {})


def _reminder(state: State, content: Content[Pack]) -> dict[str, dict[str, Any]]:
    """By Station: the costs that the reminder card gives."""
    pack, names = content.pack, content.names
    return {
        names["tile"][tile]: {
            names["upgrade"][upgrade]: counted(names["resource"], pack.tiles[tile].costs[upgrade])
            for upgrade in bits(pack.tiles[tile].upgrades)
        }
        for tile in bits(pack.tiles_of_kind[Kind.STATION])
        if not is_face_up(state, tile)
    }


def _turn(state: State, content: Content[Pack]) -> dict[str, Any]:
    turn = state.turn
    about = {
        Phase.RAIDER_DIRECTION: f"raider {turn.pending + 1}",
        Phase.SACRIFICE: content.names["upgrade"][turn.pending],
        Phase.ABANDON: f"offer {turn.pending + 1}",
    }
    if content.pack.every_choice:
        about[Phase.STARTING_CASH] = "any part"
    if state.phase == Phase.BERTH:
        about[Phase.BERTH] = content.names["card"][state.ships[state.player].jobs[turn.pending].card]
    return {
        "phase": Phase.labels()[state.phase],
        "about": about.get(Phase(state.phase)),
        "actions_left": turn.actions_left,
        "boosts_left": turn.boosts_left,
        "can_boost": turn.just_moved and turn.boosts_left > 0,
        "boosting": turn.boosting,
        "must_take": turn.must_take,
        "began_explored": turn.began_explored,
        "deeds": [deed for deed in _DEEDS if getattr(turn, deed)],
    }


def card_data(state: State, content: Content[Pack], number: int) -> dict[str, Any]:
    card = content.pack.cards[number]
    data: dict[str, Any] = {"name": content.names["card"][number], "kind": Mission.labels()[card.kind]}
    if card.kind == Mission.TOURIST:
        return data | {"tourist": Tourist.labels()[card.tourist]}
    return data | {
        "to": content.names["tile"][card.destination],
        "to_space": space_name(state.space_of[card.destination]) if is_face_up(state, card.destination) else None,
        "fee": card.fee,
        "falls_by": card.falls_by,
        "needs": counted(content.names["resource"], card.needs),
    }


def _ship(state: State, content: Content[Pack], seat: int, viewer: int | None) -> dict[str, Any]:
    ship = state.ships[seat]
    jobs = []
    for place, job in enumerate(ship.jobs):
        if job.card != NONE:
            card = card_data(state, content, job.card) | {"place": place + 1, "in": Stowage.labels()[job.stowage]}
            jobs.append(card | {"fee": job.fee} if "fee" in card else card)
    return {
        "space": space_name(ship.space),
        "cash": ship.cash,
        "bank": ship.bank if viewer in (None, seat) or ship.deposits == 0 else None,
        "known_bank": ship.known_bank,
        "deposits_since": ship.deposits,
        "upgrades": counted(content.names["upgrade"], ship.upgrades),
        "free_slots": upgrades.free_slots(ship),
        "holds": cargo.holds(ship),
        "free_holds": cargo.free_holds(ship),
        "resources": counted(content.names["resource"], ship.resources),
        "missions": jobs,
        "reputation": dict(zip(Track.labels(), ship.reputation, strict=True)),
    }


def _space(state: State, content: Content[Pack], space: int, viewer: int | None) -> dict[str, Any]:
    pack, tile = content.pack, state.tile_at[space]
    face_up = is_face_up(state, tile)
    data: dict[str, Any] = {
        "space": space_name(space),
        "colour": Colour.labels()[(space >= FIRST_YELLOW) + (space >= FIRST_WILD)],
        "face_up": face_up,
        "tile": content.names["tile"][tile] if face_up or viewer is None else None,
    }
    if not face_up:
        return data
    printed, site, resources = pack.tiles[tile], state.sites[tile], content.names["resource"]
    is_vendor = trade.vendors(pack) >> tile & 1
    buys = trade.buys_resources(pack, printed.kind)
    sells = printed.kind == Kind.TRADING_POST
    return data | {
        "kind": Kind.labels()[printed.kind],
        "resources": {} if is_vendor else counted(resources, site.resources),
        "cash": site.cash,
        "offers": [
            card_data(state, content, card) | {"place": slot + 1}
            for slot, card in enumerate(site.offers)
            if card != NONE
        ],
        "stock": dict(zip(resources, site.resources, strict=True)) if is_vendor and pack.market else {},
        "pays": counted(resources, (buys * trade.selling_price(state, pack, tile, r) for r in range(RESOURCES))),
        "asks": counted(resources, (sells * trade.buying_price(state, pack, tile, r) for r in range(RESOURCES))),
        "upgrades": [
            {
                "name": content.names["upgrade"][upgrade],
                "cost": counted(resources, printed.costs[upgrade]),
                "surcharge": upgrades.surcharge(state, pack, tile, upgrade),
            }
            for upgrade in bits(printed.upgrades)
        ],
    }
