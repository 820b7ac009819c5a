"""A corporation in play as JSON data."""

from typing import Any

from moondog.kit import Content, bits
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.counts import FIRST_TOKEN, PROJECTS
from moondog.shackleton_base.model.state import State
from moondog.shackleton_base.model.terms import NONE, Corporation
from moondog.shackleton_base.rules import corporations, funding, goals
from moondog.shackleton_base.rules.corporations import moon_mining, sky_watch, to_mars
from moondog.shackleton_base.views import phrases


def project_data(content: Content[Pack], corporation: int, card: int) -> dict[str, Any]:
    project = content.pack.sheets[corporation].projects[card]
    name = content.names["project"][PROJECTS * corporation + card]
    return {"name": name, "vp": project.vp, "text": phrases.project_text(content, corporation, project)}


def board_data(state: State, content: Content[Pack], index: int, with_hidden: bool) -> dict[str, Any]:
    board, pack, seats = state.boards[index], content.pack, range(state.players)
    corporation, price = board.corporation, funding.price_on(pack, board)
    deck = [project_data(content, corporation, card)["name"] for card in list(board.deck)[board.drawn :]]
    return {
        "name": content.names["corporation"][corporation],
        "tokens": [content.names["good"][FIRST_TOKEN + kind] for kind in list(board.tokens)[board.tokens_placed :]],
        "price": {"credits": price.credits, "requirement": price.requirement, "consumption": price.consumption},
        "offers": [None if card == NONE else project_data(content, corporation, card) for card in board.offers],
        "deck_size": len(deck),
        "deck": deck if with_hidden else None,
        "goals_count": phrases.PROGRESS[corporation],
        "progress": [corporations.progress(state, corporation, seat) for seat in seats],
        "goals": [
            {
                "needs": goal.needs,
                "vp": goal.vp,
                "free_slots": goals.free_goal_slots(state, pack, index, level),
                "claimed_by": [seat for seat in seats if state.agencies[seat].goals[index] == level],
            }
            for level, goal in enumerate(pack.sheets[corporation].goals)
        ],
        **_sheet(state, content, corporation, with_hidden),
    }


def _sheet(state: State, content: Content[Pack], corporation: int, with_hidden: bool) -> dict[str, Any]:
    """`options` lists the board's actions in words, for every corporation."""
    pack, names = content.pack, content.names
    match corporation:
        case Corporation.ARTEMIS_TOURS:
            return {"options": [f"a tourist: {phrases.exchange_text(content, pack.tours.tourist)}"]}
        case Corporation.MOON_MINING:
            holds = range(state.rocket_holds_filled, state.rocket_holds_filled + moon_mining.holds_left(state))
            return {
                "options": [f"hold {n + 1}: {phrases.exchange_text(content, pack.mining.holds[n])}" for n in holds],
                "holds_on_rocket": [state.agencies[seat].holds_on_rocket for seat in range(state.players)],
            }
        case Corporation.SELENIUM_RESEARCH:
            order = [names["contract"][card] for card in list(state.contracts)[: pack.research.contract_count]]
            return {
                "options": [contract_text(content, card) for card in state.open_contracts if card != NONE],
                "contracts_seen": order[: state.contracts_drawn],
                "contract_deck": order[state.contracts_drawn :] if with_hidden else None,
            }
        case Corporation.EVERGREEN_FARMS:
            return {"options": [f"a greenhouse: {phrases.exchange_text(content, pack.farms.greenhouse)}"]}
        case Corporation.SKY_WATCH:
            unturned = list(state.asteroids)[state.asteroids_turned : pack.watch.asteroid_count]
            needed = f"with {pack.watch.least_energy} Energy"
            return {
                "options": [f"{needed}: {phrases.exchange_text(content, each)}" for each in pack.watch.contributions],
                "strength": sky_watch.strength(state, pack),
                "threatened": [sector + 1 for sector in bits(sky_watch.threatened(state, pack))],
                "asteroid_deck": [card + 1 for card in unturned] if with_hidden else None,
            }
        case Corporation.SPACE_ROBOTICS:
            mining = f"a robot mines {pack.robotics.ore_per_robot} ore"
            return {"options": [*(technology_text(content, each) for each in range(len(names["technology"]))), mining]}
    berths = [(berth, state.modules[berth]) for berth in range(to_mars.berths(state))]
    return {
        "options": [berth_text(content, berth) for berth, module in berths if module.owner == NONE],
        "modules": [
            {
                "berth": berth + 1,
                "owner": module.owner,
                "kind": names["kind"][module.kind],
                "seat": names["astronaut"][pack.mars.berths[berth].seat],
                "crewed": module.crewed,
            }
            for berth, module in berths
            if module.owner != NONE
        ],
    }


def contract_text(content: Content[Pack], card: int) -> str:
    deal = phrases.exchange_text(content, content.pack.research.contracts[card])
    return f"{content.names['contract'][card]}: {deal}"


def technology_text(content: Content[Pack], number: int) -> str:
    technology = content.pack.robotics.technologies[number]
    ability = phrases.ability_text(content, Corporation.SPACE_ROBOTICS, technology.ability)
    return f"{content.names['technology'][number]}: pay {phrases.bundle_text(content, technology.cost)}; {ability}"


def berth_text(content: Content[Pack], number: int) -> str:
    berth = content.pack.mars.berths[number]
    seat = content.names["astronaut"][berth.seat]
    return f"berth {number + 1} ({seat}'s seat): {phrases.exchange_text(content, berth.move)}"
