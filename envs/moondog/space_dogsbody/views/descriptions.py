"""What a legal action does in a position, in words."""

from moondog.kit import Content, amounts, counted, has, seat_after
from moondog.space_dogsbody.model.actions import CASH, GOODS, Action
from moondog.space_dogsbody.model.components import Pack
from moondog.space_dogsbody.model.sector import NEIGHBOUR, Direction, space_name
from moondog.space_dogsbody.model.state import Phase, State, Stowage, own_ship, site_here, tile_here
from moondog.space_dogsbody.rules import combat, missions, trade, travel, turn, upgrades
from moondog.space_dogsbody.views.data import card_data
from moondog.space_dogsbody.views.text import card_text

_FIXED = {
    Action.LEAVE: "Leave this space, paying any toll before choosing where to go",
    Action.BOOST_AWAY: "Boost out of this space, paying any toll before choosing where to go",
    Action.PROSPECT: "Prospect, refilling this belt",
    Action.REPLACE_OFFERS: "Replace the missions on offer here",
    Action.BOARD_BED: "Put the Passenger in a Spare Bed",
    Action.BOARD_CABIN: "Put the Passenger in a Luxury Cabin",
    Action.MAKE_ROOM: "Empty a hold, then take something on board",
    Action.DONE: "Go no further with this action",
    Action.END_TURN: "End the turn and collect income",
    Action.REVEAL: "Reveal the bank balance, ending the game with $40 or more in all",
    Action.CONCEAL: "Keep the bank balance hidden",
}


def describe(state: State, content: Content[Pack], action: int) -> str:
    family, choice = Action.split(action)
    return (
        _FIXED.get(family)
        or _travel(state, content, family, choice)
        or _missions(state, content, family, choice)
        or _goods(state, content, family, choice)
    )


def as_forced(state: State, content: Content[Pack], action: int) -> str:
    """That a turn or an action ends is worth a mention only if it brings income."""
    family, _ = Action.split(action)
    if family == Action.END_TURN and (income := turn.income_due(state)):
        return f"End the turn, with ${income} of income"
    return "" if family in (Action.END_TURN, Action.DONE) else describe(state, content, action)


def _place(state: State, content: Content[Pack], space: int) -> str:
    tile = content.names["tile"][state.tile_at[space]] if has(state.face_up, space) else "face down"
    return f"{space_name(space)} ({tile})"


def _travel(state: State, content: Content[Pack], family: Action, choice: int) -> str | None:
    match family:
        case Action.RAIDER_FIRST:
            return f"Move the Raider at {space_name(state.raiders[choice])} first"
        case Action.STEER_RAIDER:
            start = state.raiders[state.turn.pending]
            end = _place(state, content, NEIGHBOUR[start][choice])
            return f"Move the Raider at {space_name(start)} {Direction.labels()[choice]} to {end}"
        case Action.MOVE | Action.BOOST:
            end = _place(state, content, NEIGHBOUR[own_ship(state).space][choice])
            return f"{family.name.title()} {Direction.labels()[choice]} to {end}"
        case Action.WARP:
            return f"Warp to {_place(state, content, travel.warp_exit(state, content.pack, tile_here(state)))}"
    return None


def _missions(state: State, content: Content[Pack], family: Action, choice: int) -> str | None:
    if family == Action.COLLECT:
        return f"Collect {card_text(card_data(state, content, site_here(state).offers[choice]))}"
    if family not in (Action.FULFIL, Action.REHOUSE, Action.DISCARD_JOB):
        return None
    job = own_ship(state).jobs[choice]
    name = content.names["card"][job.card]
    if family == Action.FULFIL:
        return f"Fulfil {name} for ${missions.payment(own_ship(state), job.fee)}"
    if family == Action.REHOUSE:
        return f"Move {name} into a {'Luxury Cabin' if job.stowage == Stowage.BED else 'Spare Bed'}"
    return f"Give up {name}"


def _goods(state: State, content: Content[Pack], family: Action, choice: int) -> str:
    ship, pack, tile = own_ship(state), content.pack, tile_here(state)
    resources, upgrade_names = content.names["resource"], content.names["upgrade"]
    match family:
        case Action.KEEP_STARTING_CASH:
            return f"Keep the starting ${ship.cash} on board"
        case Action.BANK_STARTING_CASH | Action.DEPOSIT:
            return f"Put ${ship.cash} in the bank"
        case Action.KEEP:
            return f"Put ${ship.cash - choice} in the bank, and keep ${choice} on board"
        case Action.PAY:
            toll = f"${travel.cash_toll(state)}" if choice == CASH else resources[choice]
            return f"Pay {toll} to the {'Raiders' if state.phase == Phase.RAIDER_TOLL else 'Vortex'}"
        case Action.LOOT:
            return f"Loot ${site_here(state).cash}" if choice == CASH else f"Loot {resources[choice]}"
        case Action.MINE:
            return f"Mine {resources[choice]}"
        case Action.BUY:
            return f"Buy {resources[choice]} for ${trade.buying_price(state, pack, tile, choice)}"
        case Action.SELL:
            return f"Sell {resources[choice]} for ${trade.selling_price(state, pack, tile, choice)}"
        case Action.INSTALL:
            cost = amounts(counted(resources, pack.tiles[tile].costs[choice]))
            surcharge = upgrades.surcharge(state, pack, tile, choice)
            return f"Install {upgrade_names[choice]} for {cost}" + (f" and ${surcharge}" if surcharge else "")
        case Action.SACRIFICE:
            return f"Sacrifice {upgrade_names[choice]} for {upgrade_names[state.turn.pending]}"
        case Action.DESTROY_RAIDER:
            return f"Destroy a Raider here for ${pack.raider_bounty}"
        case Action.DESTROY_LAIR:
            return f"Attack the Lair: a roll of {pack.lair_falls_on} or more destroys it for ${pack.lair_bounty}"
        case Action.STEAL:
            victim, goods = seat_after(state, state.player, choice // GOODS + 1), choice % GOODS
            spoils = f"${min(combat.STOLEN_CASH, state.ships[victim].cash)}" if goods == CASH else resources[goods]
            return f"Steal {spoils} from Player {victim}"
    return f"Discard {resources[choice]}"
