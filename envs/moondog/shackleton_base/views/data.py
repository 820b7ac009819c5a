"""A position as JSON data. Only the order of undrawn cards and tiles is hidden, and it is None for a viewer."""

from typing import Any

from moondog.kit import Content, bits, counted, has
from moondog.shackleton_base.model import counts
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.crater import CORNERS_OF, FACING, SECTORS, SLOTS
from moondog.shackleton_base.model.state import NEUTRAL, Agency, Part, Source, State, Step, board_source, task_in_hand
from moondog.shackleton_base.model.terms import NONE, Command, ReputationAction
from moondog.shackleton_base.rules import building, commands, maintenance, sectors
from moondog.shackleton_base.views import phrases
from moondog.shackleton_base.views.board_data import board_data, project_data


def to_dict(state: State, content: Content[Pack], viewer: int | None) -> dict[str, Any]:
    pack, names = content.pack, content.names
    later = range(counts.SHUTTLES_PER_ROUND * state.round, counts.SHUTTLES)
    return {
        "round": state.round,
        "decision": None if state.over else _decision(state, content),
        "turn_order": list(state.order)[: state.players],
        "leaders_offered": [_leader(content, leader) for leader in bits(state.leaders_offered)],
        "shuttles_offered": [shuttle_data(content, shuttle) for shuttle in bits(state.shuttles_offered)],
        "later_shuttles": [pack.shuttles[state.shuttles[index]].number for index in later] if viewer is None else None,
        "energy": state.energy,
        "reputation_marks": list(bits(pack.reputation_marks)),
        "reputation_actions": {
            name: next(space for space, each in enumerate(pack.reputation) if has(each.actions, action))
            for action, name in enumerate(ReputationAction.labels())
        },
        "laboratory_types": [names["astronaut"][each] for each in pack.laboratory_types],
        "panels_left": list(pack.panel_energy)[state.panels_taken : counts.PANELS],
        "centre_panels": state.centre_panels,
        "gateway": counted(names["astronaut"], state.gateway),
        "commands": {
            name: list(pack.command_costs)[used : used + commands.slots_left(state, command)]
            for command, (name, used) in enumerate(zip(Command.labels(), state.commands_used, strict=True))
        },
        "sectors": [_sector(state, content, sector) for sector in range(SECTORS)],
        "tokens": [
            {"corner": corner + 1, "sectors": sectors_at(corner), "good": names["good"][counts.FIRST_TOKEN + kind]}
            for kind, corners in enumerate(state.tokens)
            for corner in bits(corners)
        ],
        "slots": [_slot(state, content, slot) for slot in range(SLOTS)],
        "corporations": [board_data(state, content, board, viewer is None) for board in range(counts.IN_PLAY)],
        "agencies": [_agency(state, content, seat) for seat in range(state.players)],
    }


def _decision(state: State, content: Content[Pack]) -> dict[str, Any]:
    task, turn, structures = task_in_hand(state), state.turn, content.names["structure"]
    about: str | None = None
    if task.step in (Step.PAYMENT, Step.SITE, Step.MOVE_IN):
        about = structures[turn.structure]
    elif task.step == Step.TOKEN_AROUND:
        about = f"sector {task.detail + 1}"
    elif task.step == Step.CORPORATION_ACTION:
        about = f"{task.count} left" + ", before or after you house an astronaut" * turn.recruit_due
    elif task.step == Step.MODULE:
        about = f"berth {task.detail + 1}"
    elif task.step in (Step.CORNER, Step.TOKEN_OF):
        about = content.names["corporation"][state.boards[task.detail].corporation]
    elif task.step == Step.ENGINEER_BONUS:
        about = f"sector {turn.sector + 1}"
    return {
        "step": Step.labels()[task.step],
        "about": about,
        "astronaut": content.names["astronaut"][turn.astronaut] if turn.deployed or turn.swapped else None,
        "panel_built": turn.panel_built,
        "reputation_actions_used": [ReputationAction.labels()[action] for action in bits(turn.reputation_actions)],
        "corners_used": [corner + 1 for corner in bits(turn.corners_used)],
    }


def _leader(content: Content[Pack], leader: int) -> dict[str, str]:
    return {"name": content.names["leader"][leader], "text": phrases.leader_text(content, leader)}


def shuttle_data(content: Content[Pack], index: int) -> dict[str, Any]:
    shuttle = content.pack.shuttles[index]
    astronauts = counted(content.names["astronaut"], shuttle.astronauts)
    return {"number": shuttle.number, "astronauts": astronauts, "cargo": phrases.goods(content, shuttle.cargo)}


def sectors_at(corner: int) -> list[int]:
    return [sector + 1 for sector in range(SECTORS) if has(CORNERS_OF[sector], corner)]


def _owner(colour: int) -> int | str | None:
    return None if colour == NONE else "neutral" if colour == NEUTRAL else colour


def _sector(state: State, content: Content[Pack], sector: int) -> dict[str, Any]:
    names = content.names
    gardeners = [seat for seat in range(state.players) if has(state.agencies[seat].greenhouses, sector)]
    return {
        "sector": sector + 1,
        "ore": names["good"][sectors.ore_of(content.pack, sector)],
        "powered": has(state.powered, sector),
        "structures": [
            {"owner": _owner(colour), "kind": names["kind"][sectors.kind_in(structures, sector)]}
            for colour, structures in enumerate(state.colours)
            if has(structures.sectors, sector)
        ],
        "greenhouse": gardeners[0] if gardeners else None,
    }


def _slot(state: State, content: Content[Pack], slot: int) -> dict[str, Any]:
    present = [name for name, slots in zip(content.names["astronaut"], state.deployed, strict=True) if has(slots, slot)]
    return {
        "slot": slot + 1,
        "fee": content.pack.fees[slot],
        "faces": [sector + 1 for sector in FACING[slot] if sector != NONE],
        "astronaut": present[0] if present else None,
        "retriever": _owner(state.retrievers[slot]),
    }


def _costs(content: Content[Pack], agency: Agency) -> dict[str, dict[str, int]]:
    """Of the next structure of each kind, while one is left."""
    left = (each for each in range(counts.STRUCTURES) if agency.built[each] < counts.COPIES[each])
    costs = {content.names["kind"][counts.KIND_OF[each]]: building.cost_of(content.pack, agency, each) for each in left}
    goods = "Titanium", "Rare Earth", "Energy"
    return {kind: counted(goods, (cost.titanium, cost.rare_earth, cost.energy)) for kind, cost in costs.items()}


def _agency(state: State, content: Content[Pack], seat: int) -> dict[str, Any]:
    agency, names = state.agencies[seat], content.names
    breakdown = dict(zip(Source.labels(), agency.vp, strict=False))
    for board in range(counts.IN_PLAY):
        corporation = names["corporation"][state.boards[board].corporation]
        breakdown |= {f"{corporation}: {Part.labels()[part]}": agency.vp[board_source(board, part)] for part in Part}
    return {
        "leader": None if agency.leader == NONE else _leader(content, agency.leader),
        "vp": state.scores[seat],
        "vp_breakdown": breakdown,
        "reputation": agency.reputation,
        "goal_bonus": content.pack.reputation[agency.reputation].goal_bonus,
        "costs": _costs(content, agency),
        "stock": counted(names["good"][: counts.STOCKED_GOODS], agency.stock),
        "upkeep": maintenance.upkeep(content.pack, agency),
        "shuttle": None if agency.shuttle == NONE else content.pack.shuttles[agency.shuttle].number,
        "to_deploy": counted(names["astronaut"], agency.to_deploy),
        "unhoused": counted(names["astronaut"], agency.unhoused),
        "base": [
            {
                "place": name,
                "built": agency.built[place] if place < counts.STRUCTURES else 1,
                "slots": agency.built[place] * counts.SIZE[counts.KIND_OF[place]] if place < counts.STRUCTURES else 1,
                "astronauts": counted(names["astronaut"], agency.housed[place]),
                "tourists": agency.tourists[place] if place < counts.STRUCTURES else 0,
            }
            for place, name in enumerate(counts.PLACE_NAMES)
        ],
        "projects": [
            project_data(content, state.boards[project // counts.PROJECTS].corporation, project % counts.PROJECTS)
            | {"rotated": has(agency.rotated, project)}
            for project in bits(agency.projects)
        ],
        "technologies": [names["technology"][technology] for technology in bits(agency.technologies)],
    }
