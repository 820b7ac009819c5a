"""The main action: each command is rated by the best use of it, and each crater slot by its net yield."""

from moondog.kit import Array, Ratings, Record, bits, count_bits, has, is_legal, local, lowest_bit, rule, sized
from moondog.shackleton_base import public as rules
from moondog.shackleton_base.public import Action, Astronaut, Command, Good, Leader, Pack, State, When, counts, crater
from moondog_agents.shackleton_base.heuristic import building, corporate, funding, leaders, power
from moondog_agents.shackleton_base.heuristic.crew import recruit_worth
from moondog_agents.shackleton_base.heuristic.outlook import NEVER, Outlook, ore_worth, worth
from moondog_agents.shackleton_base.heuristic.styles import Style

ALL_TYPES = (1 << counts.ASTRONAUTS) - 1
SWAP_RESERVE = 6  # with fewer Credits left after a swap, the plan behind it may be out of reach
SWAP_DOUBT = 0.3  # for each Credit short of that


class Choices(Record):
    types: int  # of astronaut worth rating, as bits
    regret: Array[float] = sized(counts.ASTRONAUTS)  # at not having one of this type later in the round
    best: Array[float] = sized(counts.ASTRONAUTS)  # before that regret
    action: float  # the best single Corporation action
    token: Array[float] = sized(crater.CORNERS)
    yields: Array[float] = sized(counts.ASTRONAUTS)  # of the row in hand


@rule
def rate_main_actions(state: State, pack: Pack, style: Style, view: Outlook, ratings: Ratings) -> None:
    agency, choices, options = rules.own_agency(state), local(Choices), local(corporate.Shortlist)
    held = 1 << state.turn.astronaut if state.turn.swapped else rules.types_among(agency.to_deploy)
    may_swap = agency.leader == Leader.CANADA_A and not state.turn.swapped
    choices.types = ALL_TYPES if may_swap else held
    for astronaut in range(counts.ASTRONAUTS):
        choices.best[astronaut] = NEVER
        scarcity = view.turns_in_round / (1.0 + view.turns_in_round) / max(1, agency.to_deploy[astronaut])
        choices.regret[astronaut] = astronaut_worth(style, astronaut) * scarcity
    corporate.shortlist(state, pack, style, view, options, ratings)
    choices.action = options.best[0]
    _rate_crater(state, pack, style, view, choices, ratings)
    for command in range(counts.COMMANDS):
        if is_legal(state, Action.COMMAND + counts.COMMANDS * lowest_bit(held) + command):
            plain, bonus = _command_worth(state, pack, style, view, options, command, ratings)
            for astronaut in bits(choices.types):
                action = Action.COMMAND + counts.COMMANDS * astronaut + command
                _rate(choices, astronaut, action, plain + bonus * (astronaut == command), ratings)
    visit = style.gateway + worth(view, Good.CREDITS, rules.GATEWAY_CREDITS) + view.triggers[When.GATEWAY]
    for astronaut in bits(choices.types):
        barred = 0 if pack.switches.same_type_at_gateway else 1 << astronaut
        recruit = recruit_worth(state, view, rules.types_among(state.gateway) & ~barred)
        _rate(choices, astronaut, Action.GATEWAY + astronaut, visit + choices.action + recruit, ratings)
    if may_swap:
        _rate_swaps(state, pack, view, choices, ratings)


@rule
def astronaut_worth(style: Style, astronaut: int) -> float:
    """Of having one of this type to deploy."""
    if astronaut == Astronaut.ENGINEER:
        return style.engineer
    return style.technician if astronaut == Astronaut.TECHNICIAN else style.scientist


@rule
def _rate(choices: Choices, astronaut: int, action: int, gained: float, ratings: Ratings) -> None:
    ratings.of[action] = gained - choices.regret[astronaut]
    choices.best[astronaut] = max(choices.best[astronaut], gained)


@rule
def _command_worth(
    state: State, pack: Pack, style: Style, view: Outlook, options: corporate.Shortlist, command: int, ratings: Ratings
) -> tuple[float, float]:
    """With any astronaut, and what the matching one adds."""
    fee = rules.slot_cost(state, pack, rules.own_agency(state), command)
    if command == Command.BUILD:
        plain = building.plan_building(state, pack, style, view, fee, ratings)
        plain += leaders.follow_up(state, pack, view, Leader.CANADA_B, view.price[Good.ASTRONAUTS], fee)
        plain += leaders.follow_up(state, pack, view, Leader.USA_B, view.price[Good.TITANIUM], fee)
        return plain, style.fresh_token * view.price[Good.ACTIVATIONS] + style.token_site * view.youth
    if command == Command.FUND:
        return funding.plan_funding(state, pack, style, view, fee, ratings), options.best[0]
    plain = style.corporate + options.best[0] + options.best[1] + options.best[2] + worth(view, Good.CREDITS, -fee)
    return plain + max(0.0, power.panel_worth(state, pack, view, 0)), view.price[Good.ASTRONAUTS]


@rule
def _tokens_along(choices: Choices, sectors: int, corners: int) -> float:
    """A Scientist's yield: the best token of each sector, none twice."""
    total = 0.0
    for sector in bits(sectors):
        best, chosen = 0.0, 0
        for corner in bits(crater.CORNERS_OF[sector] & corners):
            if choices.token[corner] > best:
                best, chosen = choices.token[corner], 1 << corner
        total += best
        corners &= ~chosen
    return total


@rule
def _rate_crater(state: State, pack: Pack, style: Style, view: Outlook, choices: Choices, ratings: Ratings) -> None:
    seat, agency = state.player, rules.own_agency(state)
    taken, corners = rules.taken_slots(state), rules.occupied_corners(state)
    for kind in range(counts.TOKEN_KINDS):
        for corner in bits(state.tokens[kind]):
            choices.token[corner] = style.harvesting * view.price[counts.FIRST_TOKEN + kind]
    common = style.crater + leaders.follow_up(state, pack, view, Leader.EUROPE_B, choices.action, 0)
    refund = rules.leader_number(pack, agency) if agency.leader == Leader.EUROPE_A else 0
    gift = style.spite * view.maintenances / (state.players - 1)
    toll = style.tolls * view.youth / (state.players - 1)
    for row in range(crater.ROWS):
        sectors = rules.activated_in(state, row)
        if sectors == 0 and not pack.switches.empty_rows:
            continue
        active, charged = count_bits(sectors), count_bits(sectors & ~state.colours[seat].sectors)
        choices.yields[Astronaut.ENGINEER] = ore_worth(pack, view, sectors)
        if has(choices.types, Astronaut.SCIENTIST):
            choices.yields[Astronaut.SCIENTIST] = _tokens_along(choices, sectors, corners)
        for slot in crater.ROW_ENDS[row]:
            fees = charged * rules.fee_per_sector(pack, agency, slot)
            if has(taken, slot) or fees > agency.stock[Good.CREDITS]:
                continue
            net, retriever = refund * active - fees, state.retrievers[slot]
            paying = worth(view, Good.CREDITS, net)
            earning = worth(view, Good.CREDITS, net + rules.CREDITS_PER_SECTOR * active)
            choices.yields[Astronaut.TECHNICIAN] = earning - paying
            rival = retriever != seat and retriever != rules.NONE and retriever != rules.NEUTRAL
            shared = common + paying - toll * fees - gift * rival
            for astronaut in bits(choices.types):
                gained = shared + choices.yields[astronaut] + view.triggers[When.ENGINEER_AT_CRATER + astronaut]
                gained += view.retrieval[astronaut] * (retriever == seat)
                _rate(choices, astronaut, Action.CRATER + crater.SLOTS * astronaut + slot, gained, ratings)


@rule
def _rate_swaps(state: State, pack: Pack, view: Outlook, choices: Choices, ratings: Ratings) -> None:
    agency = rules.own_agency(state)
    price = rules.leader_number(pack, agency)
    doubt = SWAP_DOUBT * (1 + max(0, SWAP_RESERVE + price - agency.stock[Good.CREDITS]) * (price > 0))
    for own in range(counts.ASTRONAUTS):
        for wanted in range(counts.ASTRONAUTS):
            gained = leaders.paid_for(pack, agency, view, choices.best[wanted])
            ratings.of[Action.SWAP + counts.ASTRONAUTS * own + wanted] = gained - choices.regret[own] - doubt
