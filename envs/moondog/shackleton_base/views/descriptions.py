"""What a legal action does: what it costs, and also what it yields."""

from moondog.kit import Content, bits, has
from moondog.shackleton_base.model import counts
from moondog.shackleton_base.model.actions import Action
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.crater import CORNERS_OF, FACING, ROW_OF, SLOTS
from moondog.shackleton_base.model.state import NEUTRAL, State, Step, own_agency, task_in_hand
from moondog.shackleton_base.model.terms import NONE, Astronaut, Command, Corporation, Kind, Structure
from moondog.shackleton_base.rules import exploiting, housing, sectors, tokens
from moondog.shackleton_base.rules.corporations import sky_watch
from moondog.shackleton_base.views import brief_descriptions, phrases

_RETRIEVAL = "After the round, the greatest total size of structures in this row wins the astronaut."
_THREAT = ". If the asteroid strikes, a structure there costs VP"
_BONUSES = ("activate a token, or place a new one", "one Corporation action", "house an astronaut from the Gateway")
_BEYOND_THE_SLOT = ("You then pay for the structure", "You then pay for the project", "Each has its own price")
_POSTS = {
    Structure.DOME: ("income of 1 Titanium", "income of 3 Credits", "income of 2 VP"),
    Structure.WORKSHOP: (
        "3 Credits less upkeep",
        "projects cost 1 Credit less and need 1 Energy less",
        "command slots cost 1 Credit less",
    ),
    Structure.HEADQUARTERS: ("income of 1 Reputation",) * counts.ASTRONAUTS,
}
_DECLINING: dict[int, str] = {
    Step.CORPORATION_ACTION: "Take no more Corporation actions",
    Step.MOVE_IN: "Move no more astronauts into the new structure",
    Step.LEADER_ABILITY: "Do not use the leader",
    Step.LAST_PANEL: "Produce no more Energy",
    Step.GOALS: "Claim nothing more now, and wait for a higher goal",
    Step.FEED: "Keep the other plants",
    Step.CREW: "Seat no more astronauts on the ship",
}
_LABORATORIES = ("mines its sector", "pays 3 Credits", "activates a token of its sector")


def describe(state: State, content: Content[Pack], action: int) -> str:
    family, choice = Action.split(action)
    text = brief_descriptions.describe(state, content, action)
    if family == Action.DONE and task_in_hand(state).step == Step.GOALS and _is_last_turn(state):
        return "Claim nothing more. This is your last turn, so the VP of these goals are lost"
    if family == Action.DONE:
        return _DECLINING.get(task_in_hand(state).step, text)
    if family == Action.CRATER and exploiting.activated_in(state, ROW_OF[choice % SLOTS]) == 0:
        text = f"{text.partition(':')[0]}: activate nothing"
    return ". ".join(filter(None, [text, _yield(state, content, family, choice)]))


def _is_last_turn(state: State) -> bool:
    return state.round == counts.ROUNDS and not any(own_agency(state).to_deploy)


def _yield(state: State, content: Content[Pack], family: Action, choice: int) -> str:
    """What does not show at once in the player's goods."""
    task = task_in_hand(state)
    match family:
        case Action.CRATER:
            return _crater(state, content, *divmod(choice, SLOTS))
        case Action.COMMAND:
            astronaut, command = divmod(choice, counts.COMMANDS)
            is_lost = command == Command.CORPORATE and not (
                any(state.gateway) and housing.has_vacancy(own_agency(state))
            )
            bonus = f". Bonus: {_BONUSES[command]}" + ", for which you have no room or there is none" * is_lost
            return _BEYOND_THE_SLOT[command] + bonus * (astronaut == command)
        case Action.CLAIM:
            return "You can then claim no other goal of this corporation"
        case Action.BUILD:
            return _structure(state, content, choice)
        case Action.HOUSE:
            return f"There: {_post(content.pack, *divmod(choice, counts.ASTRONAUTS))}"
        case Action.LIFT:
            place, astronaut = divmod(choice, counts.ASTRONAUTS)
            there = f". There: {_post(content.pack, task.detail, astronaut)}" if task.step == Step.MOVE_IN else ""
            return f"Where it is now: {_post(content.pack, place, astronaut)}{there}"
        case Action.SECTOR if task.step == Step.MODULE:
            kind = sectors.kind_in(state.colours[state.player], choice)
            vp = content.pack.mars.module_vp[kind]
            return f"This {content.names['kind'][kind]} leaves the crater, and scores {vp} VP at the end"
        case Action.SECTOR if task.step != Step.GREENHOUSE:
            threat = _THREAT * _is_threatened(state, content.pack, choice)
            return f"Tokens there: {_tokens_at(state, content, choice) or 'none'}{threat}"
    return ""


def _is_threatened(state: State, pack: Pack, sector: int) -> bool:
    return state.board_of[Corporation.SKY_WATCH] != NONE and has(sky_watch.threatened(state, pack), sector)


def _tokens_at(state: State, content: Content[Pack], sector: int) -> str:
    kinds = bits(tokens.kinds_on(state, CORNERS_OF[sector]))
    return " or ".join(content.names["good"][counts.FIRST_TOKEN + kind] for kind in kinds)


def _crater(state: State, content: Content[Pack], astronaut: int, slot: int) -> str:
    colour = state.retrievers[slot]
    others = {NONE: "the Gateway", NEUTRAL: "no player", state.player: "you"}
    retrieval = f"{_RETRIEVAL} As things stand, {others.get(colour, f'Player {colour}')} would get it"
    if astronaut != Astronaut.SCIENTIST:
        return retrieval
    active = exploiting.activated_in(state, ROW_OF[slot])
    offers = [_tokens_at(state, content, sector) for sector in FACING[slot] if sector != NONE and has(active, sector)]
    on_offer = "; ".join(filter(None, offers)) or "there are none"
    return f"It activates one token for each sector, and none twice: {on_offer}. {retrieval}"


def _structure(state: State, content: Content[Pack], structure: int) -> str:
    agency, kind = own_agency(state), counts.KIND_OF[structure]
    parts = [f"It houses {counts.SIZE[kind]}, for an upkeep of {counts.UPKEEP[kind]}"]
    if kind == Kind.DOME:
        parts.append(f"Bonus: {phrases.bundle_text(content, content.pack.dome_bonuses[agency.built[structure]])}")
    elif kind == Kind.LABORATORY:
        laboratories = enumerate(_LABORATORIES, Structure.TOP_LABORATORY)
        works = [text for each, text in laboratories if each == structure or agency.built[each]]
        astronaut = content.names["astronaut"][content.pack.laboratory_types[structure - Structure.TOP_LABORATORY]]
        parts.append(f"It {' and '.join(works)}, and scores 2, 5 or 10 VP for {astronaut}s in it at the end")
    elif kind == Kind.HEADQUARTERS:
        parts.append("It improves the leader, and each astronaut in it brings an income of 1 Reputation")
    else:
        parts.append("Astronauts in it lower upkeep and the prices of projects and command slots")
    return ". ".join(parts)


def _post(pack: Pack, place: int, astronaut: int) -> str:
    """What an astronaut does in a place."""
    if place in _POSTS:
        return _POSTS[Structure(place)][astronaut]
    if place == counts.WAITING:
        return "earns nothing"
    scores = pack.laboratory_types[place - Structure.TOP_LABORATORY] == astronaut
    return f"{'counts' if scores else 'does not count'} towards the Laboratory's 2, 5 or 10 VP"
