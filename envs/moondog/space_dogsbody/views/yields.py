"""Version 0's description of an action, followed by what the action yields."""

from moondog.kit import Content, amounts, counted, has, lowest_bit
from moondog.space_dogsbody.model.actions import CASH, GOODS, Action
from moondog.space_dogsbody.model.components import MAX_MISSIONS, NONE, Card, Pack
from moondog.space_dogsbody.model.sector import NEIGHBOUR
from moondog.space_dogsbody.model.state import Phase, Ship, State, Stowage, own_ship, site_here, tile_here
from moondog.space_dogsbody.model.terms import Kind, Mission, Tourist, Track, Upgrade
from moondog.space_dogsbody.rules import cargo, missions, money, raiders, trade, travel, turn, upgrades
from moondog.space_dogsbody.views import descriptions

_EFFECTS = {
    Upgrade.CARGO_BAY: "two more holds",
    Upgrade.ENGINEERING_BAY: "two more slots",
    Upgrade.DRILL: "mining takes two tiles",
    Upgrade.SPARE_BED: "a hold can carry a Passenger",
    Upgrade.BOOSTER: "a free step each turn",
    Upgrade.LASER: "Raiders are paid only on a 1",
    Upgrade.ADVERTISING_SPACE: "$1 a turn",
    Upgrade.BUSINESS_CARDS: "$2 more for each mission",
    Upgrade.DOUBLE_LASER: "two Lasers in one slot, in place of all others",
    Upgrade.LUXURY_CABIN: "room for a Passenger, where a Tourist pays $2 a turn",
    Upgrade.ADVERTISING_DEAL: "$4 at once",
    Upgrade.JOLLY_ROGER: "stealing from ships with fewer Lasers",
}
_TIPS = {
    Tourist.GEEK: "$3 in a turn with an install",
    Tourist.CONSUMERIST: "$2 in a turn with a purchase or sale",
    Tourist.THRILL_SEEKER: "$2 in a turn with a pirate destroyed",
    Tourist.CURIOUS: "$1 in a turn with a space revealed, or a warp once none is left",
}
_RAIDER_AHEAD = "a Raider is there, and may take a tile or a tenth of your cash when you leave"
_VORTEX_AHEAD = f"leaving a Vortex costs a tile or ${travel.VORTEX_TOLL}"
_HOLDS_FULL = "your holds are full, so you must then discard something"
_BERTHS_FULL = "no berth is free, so you must then give up a Passenger"
_REWORDED = {
    Action.DEPOSIT: "Make a deposit",
    Action.END_TURN: "End the turn",
    Action.REVEAL: "Reveal the bank balance",
    Action.CONCEAL: "Do not reveal the bank balance",
    Action.DESTROY_LAIR: "Attack the Lair",
}


def describe(state: State, content: Content[Pack], action: int) -> str:
    family, choice = Action.split(action)
    text = _REWORDED.get(family) or descriptions.describe(state, content, action)
    yields = [
        each for each in (_price(state, content.pack, family, choice), *_yields(state, content, family, choice)) if each
    ]
    return f"{text}: {'; '.join(yields)}" if yields else text


def _price(state: State, pack: Pack, family: Action, choice: int) -> str:
    """What it takes besides goods, and what it will force the player to give up."""
    ship = own_ship(state)
    is_full = cargo.free_holds(ship) <= 0
    match family:
        case Action.BOOST | Action.BOOST_AWAY:
            return "free, since a boost takes no action"
        case Action.MINE | Action.LOOT | Action.BUY if choice != CASH and is_full:
            return _HOLDS_FULL
        case Action.STEAL if choice % GOODS != CASH and is_full:
            return _HOLDS_FULL
        case Action.INSTALL if choice != Upgrade.ENGINEERING_BAY and upgrades.free_slots(ship) == 0:
            makes_room = choice == Upgrade.DOUBLE_LASER and upgrades.lasers(ship) > 0
            return "" if makes_room else "no slot is free, so you must sacrifice an upgrade"
        case Action.COLLECT:
            return _room_for_a_mission(ship, pack, pack.cards[site_here(state).offers[choice]])
        case Action.BOARD_BED | Action.BOARD_CABIN:
            free = cargo.free_beds(ship) if family == Action.BOARD_BED else cargo.free_cabins(ship)
            return _BERTHS_FULL if free <= 0 else _HOLDS_FULL * (family == Action.BOARD_BED and is_full)
    return ""


def _room_for_a_mission(ship: Ship, pack: Pack, card: Card) -> str:
    if card.kind != Mission.TOURIST and missions.free_mission_place(pack, ship) == NONE:
        return "you hold all the missions that you may, so you must give one up"
    if missions.needs_berth(card) and cargo.free_cabins(ship) > 0:
        return ""
    if missions.needs_berth(card) and cargo.free_beds(ship) <= 0:
        return _BERTHS_FULL
    return _HOLDS_FULL * (card.kind != Mission.SUPPLY and cargo.free_holds(ship) <= 0)


def _yields(state: State, content: Content[Pack], family: Action, choice: int) -> list[str]:
    ship, pack = own_ship(state), content.pack
    printed = pack.tiles[tile_here(state)]
    match family:
        case Action.MOVE | Action.BOOST if not has(state.face_up, NEIGHBOUR[ship.space][choice]):
            return [
                "turns it face up, and it may be a Vortex, which costs a toll to leave",
                _tip(state, Tourist.CURIOUS, "explored"),
            ]
        case Action.MOVE | Action.BOOST:
            end = NEIGHBOUR[ship.space][choice]
            vortex = pack.tiles[state.tile_at[end]].kind == Kind.VORTEX
            return [_RAIDER_AHEAD * raiders.raider_at(state, end), _VORTEX_AHEAD * vortex]
        case Action.WARP:
            return [_tip(state, Tourist.CURIOUS, "warped")]
        case Action.LEAVE | Action.BOOST_AWAY:
            return _tolls(state, pack)
        case Action.MINE | Action.LOOT | Action.BUY if choice != CASH:
            wholesale = lowest_bit(pack.tiles_of_kind[Kind.WHOLESALE])
            worth = f"the Wholesale pays ${trade.selling_price(state, pack, wholesale, choice)} for it"
            wanted = any(pack.cards[job.card].needs[choice] for job in ship.jobs if job.card != NONE)
            tip = _tip(state, Tourist.CONSUMERIST, "traded") * (family == Action.BUY)
            return [worth, "a mission of yours needs this kind" * wanted, tip]
        case Action.PROSPECT:
            bags = counted(("from the yellow bag", "from the red bag"), (printed.yellow_squares, printed.red_squares))
            return [f"draws {amounts(bags)}"]
        case Action.SELL:
            merchant = _step(state, pack, Track.MERCHANT) * (printed.kind == Kind.WHOLESALE)
            return [merchant, _tip(state, Tourist.CONSUMERIST, "traded")]
        case Action.DEPOSIT:
            return [f"up to ${ship.cash} goes where nobody can take it"]
        case Action.INSTALL:
            return [
                _effect(ship, Upgrade(choice)),
                _step(state, pack, Track.HACKER),
                _tip(state, Tourist.GEEK, "installed"),
            ]
        case Action.SACRIFICE if choice != Upgrade.ADVERTISING_DEAL:  # that one has paid all that it ever will
            return [f"you give up what it does ({_EFFECTS[Upgrade(choice)]})"]
        case Action.COLLECT if (card := pack.cards[site_here(state).offers[choice]]).kind == Mission.TOURIST:
            return [f"pays $1 a turn from a bed or $2 from a cabin, and tips {_TIPS[Tourist(card.tourist)]}"]
        case Action.FULFIL:
            needs = counted(content.names["resource"], pack.cards[ship.jobs[choice].card].needs)
            return [f"hands over {amounts(needs)}" * bool(needs), _step(state, pack, Track.FREELANCER)]
        case Action.BOARD_BED | Action.BOARD_CABIN:
            berth = Stowage.BED if family == Action.BOARD_BED else Stowage.CABIN
            fare = f"pays ${missions.fare(berth)} a turn" * (state.turn.pending >= MAX_MISSIONS)
            return ["takes a hold" if berth == Stowage.BED else "takes no hold", fare]
        case Action.DESTROY_RAIDER | Action.DESTROY_LAIR:
            odds = f"a roll of {pack.lair_falls_on} or more destroys it, and then brings ${pack.lair_bounty}"
            rewards = [_step(state, pack, Track.SHERIFF), _tip(state, Tourist.THRILL_SEEKER, "destroyed")]
            return [odds * (family == Action.DESTROY_LAIR), *rewards]
        case Action.END_TURN:
            return [f"${turn.income_due(state)} of income"]
        case Action.REVEAL:
            rival = max(state.scores[seat] for seat in range(state.players) if seat != state.player)
            when = "now" if state.phase == Phase.REVEAL else "after this turn"
            return [f"the game ends {when}; you have ${ship.cash + ship.bank}, and the richest rival ${rival}"]
        case Action.CONCEAL:
            last = state.round == pack.max_rounds and state.player == state.players - 1
            return ["the game is cut off" if last else "the game goes on"]
    return []


def _effect(ship: Ship, upgrade: Upgrade) -> str:
    if not upgrades.may_have_another(ship, upgrade) and upgrade != Upgrade.ADVERTISING_DEAL:
        return "it replaces one of the two" if ship.upgrades[upgrade] > 0 else "it replaces the Double Laser"
    if ship.upgrades[upgrade] > 0 and upgrade in (Upgrade.DRILL, Upgrade.JOLLY_ROGER, Upgrade.DOUBLE_LASER):
        return "a second adds nothing"
    if ship.upgrades[upgrade] > 0 and upgrade == Upgrade.LASER:
        return "two Lasers pay no Raider, and destroy pirates"
    return _EFFECTS[upgrade]


def _step(state: State, pack: Pack, track: Track) -> str:
    space = own_ship(state).reputation[track] + 1
    if space > max(highlight.space for highlight in pack.highlights[track]):
        return ""
    reward = money.reputation_reward(state, pack, track, space)
    return f"reaches {space} on the {track.name.title()} track" + f", which pays ${reward}" * (reward > 0)


def _tip(state: State, tourist: Tourist, deed: str) -> str:
    """What a deed would add to this turn's tips."""
    after = type(state.turn).from_buffer_copy(state.turn)
    setattr(after, deed, True)
    more = missions.tip(after, tourist) - missions.tip(state.turn, tourist)
    return f"a tip of ${more}" * (more > 0 and own_ship(state).jobs[MAX_MISSIONS + tourist].card != NONE)


def _tolls(state: State, pack: Pack) -> list[str]:
    ship = own_ship(state)
    tile = ["a tile"] * (cargo.resources_aboard(ship) != 0)
    ransom = " or ".join(tile + [f"${travel.pirate_demand(ship)}"] * (ship.cash > 0))
    short = ship.cash == 0 or (ship.cash < travel.VORTEX_TOLL and bool(tile))
    toll = " or ".join(tile + [f"${min(ship.cash, travel.VORTEX_TOLL)}"] * (not short))
    if not ransom:
        return ["there is nothing to pay with"]
    return [
        f"a {travel.highest_roll_that_pays(ship)} in 6 chance that the Raiders take {ransom}" * travel.held_up(state),
        f"the Vortex asks for {toll}" * travel.in_vortex(state, pack),
    ]
