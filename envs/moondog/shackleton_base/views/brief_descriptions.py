"""What a legal action does and costs, in words. Version 0 says only this, and `descriptions` adds the yield."""

from moondog.kit import Content, amounts, bits, count_bits, counted, has
from moondog.shackleton_base.model import counts
from moondog.shackleton_base.model.actions import Action
from moondog.shackleton_base.model.components import ACTION_PROJECTS, Pack
from moondog.shackleton_base.model.crater import ROW_OF, SLOTS
from moondog.shackleton_base.model.state import State, Step, own_agency, task_in_hand
from moondog.shackleton_base.model.terms import Good
from moondog.shackleton_base.rules import (
    abilities,
    building,
    commands,
    energy,
    exploiting,
    funding,
    goals,
    housing,
    leaders,
    rounds,
)
from moondog.shackleton_base.rules.sectors import ore_of
from moondog.shackleton_base.views import board_data, phrases
from moondog.shackleton_base.views.data import sectors_at, shuttle_data
from moondog.shackleton_base.views.text import shuttle_text

_COMMANDS = ("build a structure", "fund a project", "take up to 3 Corporation actions")
_SECTOR_USES = {Step.GREENHOUSE: "Put the greenhouse in", Step.MODULE: "Send to the ship the structure in"}


def describe(state: State, content: Content[Pack], action: int) -> str:
    family, choice = Action.split(action)
    return (
        _main_action(state, content, family, choice)
        or _command(state, content, family, choice)
        or _corporation(state, content, family, choice)
        or _other(state, content, family, choice)
    )


def as_forced(state: State, content: Content[Pack], action: int) -> str:
    """The only way to pay has been told with the structure, and declining where nothing is on offer is no news."""
    family, _ = Action.split(action)
    return "" if family in (Action.PAY, Action.DONE) else describe(state, content, action)


def _main_action(state: State, content: Content[Pack], family: Action, choice: int) -> str | None:
    pack, agency, astronauts = content.pack, own_agency(state), content.names["astronaut"]
    match family:
        case Action.SWAP:
            own, wanted = (astronauts[each] for each in divmod(choice, counts.ASTRONAUTS))
            price = leaders.leader_number(pack, agency)
            return f"Pay {price} Credits to deploy the Gateway's {wanted} in place of your {own}"
        case Action.CRATER:
            astronaut, slot = divmod(choice, SLOTS)
            sectors = ", ".join(str(sector + 1) for sector in bits(exploiting.activated_in(state, ROW_OF[slot])))
            charged = count_bits(exploiting.charged_sectors(state, state.player, ROW_OF[slot]))
            fee = charged * exploiting.fee_per_sector(pack, agency, slot)
            return (
                f"{astronauts[astronaut]} to slot {slot + 1}: activate sector(s) {sectors} for a fee of {fee} Credits"
            )
        case Action.COMMAND:
            astronaut, command = divmod(choice, counts.COMMANDS)
            bonus = ", with its bonus" if astronaut == command else ""
            cost = commands.slot_cost(state, pack, agency, command)
            return f"{astronauts[astronaut]} to {_COMMANDS[command]} for {cost} Credits{bonus}"
        case Action.GATEWAY:
            return f"{astronauts[choice]} to the Gateway: 3 Credits{_recruit(state, pack, choice)}"
    return None


def _recruit(state: State, pack: Pack, placed: int) -> str:
    waiting = [
        count for kind, count in enumerate(state.gateway) if kind != placed or pack.switches.same_type_at_gateway
    ]
    if not housing.has_vacancy(own_agency(state)):
        return " and a Corporation action, but no astronaut, since your base is full"
    if not any(waiting):
        return " and a Corporation action, but no astronaut, since none there may be taken"
    return ", an astronaut and a Corporation action"


def _command(state: State, content: Content[Pack], family: Action, choice: int) -> str | None:
    pack, agency, names = content.pack, own_agency(state), content.names
    match family:
        case Action.PANEL:
            return f"Build a Solar Panel for 1 Rare Earth, producing {pack.panel_energy[state.panels_taken]} Energy"
        case Action.BUY_ENERGY:
            return f"Buy 1 Energy for {pack.energy_price} Credits"
        case Action.BUILD:
            return f"Build a {names['structure'][choice]} for {_bills(state, content, choice)}"
        case Action.PAY:
            return f"Pay {_bill(state, content, state.turn.structure, choice)}"
        case Action.SECTOR:
            verb = _SECTOR_USES.get(Step(task_in_hand(state).step), "Build in")
            panel = "" if has(state.powered, choice) else ", which gets a panel"
            return f"{verb} sector {choice + 1} ({names['good'][ore_of(pack, choice)]}){panel}"
        case Action.FUND:
            board = state.boards[choice // counts.OFFERS]
            card = board_data.project_data(content, board.corporation, board.offers[choice % counts.OFFERS])
            credits, consumed = funding.credits_asked(pack, agency, board), funding.price_on(pack, board).consumption
            return f"Fund {card['name']} ({card['text']}) for {credits} Credits, {consumed} Energy"
        case Action.PLACE_TOKEN:
            board = state.boards[choice]
            good = names["good"][counts.FIRST_TOKEN + board.tokens[board.tokens_placed]]
            return f"Place the next token of {names['corporation'][board.corporation]} and gain 1 {good}"
        case Action.CORNER:
            sectors = ", ".join(map(str, sectors_at(choice)))
            return f"Put the token on corner {choice + 1}, between sectors {sectors}"
    return None


def _bills(state: State, content: Content[Pack], structure: int) -> str:
    """Each way in which the player can pay."""
    means = energy.Means()
    energy.take_stock(state, content.pack, means)
    payments = building.payments_leaving_a_site(state, content.pack, structure, means)
    return ", or for ".join(_bill(state, content, structure, payment) for payment in bits(payments))


def _bill(state: State, content: Content[Pack], structure: int, payment: int) -> str:
    cost = building.cost_of(content.pack, own_agency(state), structure)
    due = building.amounts_due(content.pack, own_agency(state), cost, payment)
    return amounts(counted(("Credits", "Titanium", "Rare Earth", "Energy"), (*due, cost.energy)))


def _corporation(state: State, content: Content[Pack], family: Action, choice: int) -> str | None:
    pack, names = content.pack, content.names
    match family:
        case Action.REPUTATION_ACTION:
            return f"Use the Reputation track to gain {phrases.bundle_text(content, pack.reputation_gains[choice])}"
        case Action.PROJECT_ACTION:
            corporation, nth = divmod(choice, ACTION_PROJECTS)
            project = abilities.action_project(state, pack, state.board_of[corporation], nth)
            card = board_data.project_data(content, corporation, project % counts.PROJECTS)
            return f"Use {card['name']} ({card['text']})"
        case Action.HOUSE_TOURIST:
            deal = phrases.exchange_text(content, pack.tours.tourist)
            return f"House a tourist in a {names['structure'][choice]}: {deal}"
        case Action.FILL_HOLD:
            return f"Fill the next hold: {phrases.exchange_text(content, pack.mining.holds[state.rocket_holds_filled])}"
        case Action.HAND_IN:
            return f"Hand in {board_data.contract_text(content, state.open_contracts[choice])}"
        case Action.GREENHOUSE:
            return f"Build a greenhouse: {phrases.exchange_text(content, pack.farms.greenhouse)}"
        case Action.CONTRIBUTE:
            deal = phrases.exchange_text(content, pack.watch.contributions[choice])
            ore = names["good"][Good.TITANIUM + choice]
            return f"Contribute {ore} to the asteroid defence: {deal}, and a step for each rival ahead"
        case Action.DEVELOP:
            return f"Develop {board_data.technology_text(content, choice)}"
        case Action.ROBOT_MINE:
            return f"Spend a robot to mine {pack.robotics.ore_per_robot} {names['good'][Good.TITANIUM + choice]}"
        case Action.MOVE_TO_BERTH:
            return f"Move a structure to {board_data.berth_text(content, choice)}"
        case Action.SAMPLE:
            return f"Take 1 {names['good'][Good.ICE_SAMPLES + choice]}"
        case Action.FEED:
            return f"Feed an astronaut 1 plant for {pack.farms.vp_per_meal} VP"
        case Action.CREW:
            crew = names["astronaut"][pack.mars.berths[choice].seat]
            reward = phrases.bundle_text(content, pack.mars.boarding)
            return f"Seat a retrieved {crew} at berth {choice + 1} for {reward}"
    return None


def _other(state: State, content: Content[Pack], family: Action, choice: int) -> str:
    names, step = content.names, task_in_hand(state).step
    place, astronaut = divmod(choice, counts.ASTRONAUTS)
    match family:
        case Action.LEADER:
            return f"Take {names['leader'][choice]}: {phrases.leader_text(content, choice)}"
        case Action.SHUTTLE:
            return f"Take {shuttle_text(shuttle_data(content, rounds.first_shuttle(state) + choice))}"
        case Action.ACTIVATE:
            return f"Activate a token for 1 {names['good'][counts.FIRST_TOKEN + choice]}"
        case Action.HOUSE:
            whose = "your" if step == Step.HOUSE else "the Gateway's"
            return f"Put {whose} {names['astronaut'][astronaut]} in your {counts.PLACE_NAMES[place]}"
        case Action.LIFT:
            purpose = "into the new structure" if step == Step.MOVE_IN else "to be rehoused"
            return f"Take the {names['astronaut'][astronaut]} from your {counts.PLACE_NAMES[place]} {purpose}"
        case Action.USE_LEADER:
            return f"Use the leader: {phrases.leader_text(content, own_agency(state).leader)}"
        case Action.CLAIM:
            board, level = divmod(choice, counts.GOAL_LEVELS)
            vp = goals.goal_vp(state, content.pack, state.player, board, level)
            return f"Claim goal {level + 1} of {names['corporation'][state.boards[board].corporation]} for {vp} VP"
    return "Keep the other astronauts where they are" if step == Step.LIFT else "Do no more of this"
