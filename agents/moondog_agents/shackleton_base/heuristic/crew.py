"""Astronauts: what one more is worth, and where each belongs on the base."""

from moondog.kit import Array, Ratings, Record, UInt8, bits, local, rule, sized
from moondog.shackleton_base import public as rules
from moondog.shackleton_base.public import Action, Agency, Astronaut, Good, Pack, State, Structure, counts
from moondog_agents.shackleton_base.heuristic.outlook import NUDGE, Outlook, clamp, worth
from moondog_agents.shackleton_base.heuristic.styles import Style

LABORATORIES = 3
LABORATORY_SLOTS = 3
RESERVED = 0.2  # for an astronaut that sits in its Laboratory before the last Maintenance
NEEDLESS_MOVE = 1.0
SPARE = 0.02  # the share of its worth that decides which astronaut without a job is kept


class Posts(Record):
    """An arrangement of the astronauts that have something to do."""

    pay: Array[Array[float]] = sized(counts.PLACES, counts.ASTRONAUTS)
    filled: Array[Array[UInt8]] = sized(counts.PLACES, counts.ASTRONAUTS)
    free: Array[int] = sized(counts.PLACES)
    idle: Array[int] = sized(counts.ASTRONAUTS)


@rule
def slots_in(agency: Agency, structure: int) -> int:
    return agency.built[structure] * counts.SIZE[counts.KIND_OF[structure]] - agency.tourists[structure]


@rule
def laboratory_score(astronauts: float) -> float:
    """For an expected, so perhaps fractional, number of the right type."""
    count = clamp(astronauts, LABORATORY_SLOTS)
    whole = min(int(count), LABORATORY_SLOTS - 1)
    return rules.LABORATORY_VP[whole] + (count - whole) * (rules.LABORATORY_VP[whole + 1] - rules.LABORATORY_VP[whole])


@rule
def count_crew(state: State, pack: Pack, style: Style, view: Outlook) -> None:
    agency, total = rules.own_agency(state), 0
    for vacancies in agency.vacancies:
        view.room += vacancies
    for astronaut in range(counts.ASTRONAUTS):
        coming = agency.unhoused[astronaut]
        for slot in bits(state.deployed[astronaut]):
            coming += state.retrievers[slot] == state.player
        view.room -= coming
        view.crew[astronaut] = rules.count_housed(agency, astronaut) + agency.housed[counts.WAITING][astronaut] + coming
        total += view.crew[astronaut]
    jobs = slots_in(agency, Structure.DOME) + slots_in(agency, Structure.WORKSHOP)
    jobs += slots_in(agency, Structure.HEADQUARTERS)
    wages = (style.employed if total < jobs else style.unemployed) * (view.maintenances - 1)
    housing = 1.0 if view.room > 0 else clamp(style.crowding * (1 + view.turns_in_round) / (1 - view.room), 1.0)
    for astronaut in range(counts.ASTRONAUTS):
        view.recruit[astronaut] = wages + _final_pay(pack, agency, style, view, astronaut)
        view.retrieval[astronaut] = style.retrieving * housing * view.recruit[astronaut]
    view.price[Good.ASTRONAUTS] = recruit_worth(state, view, rules.types_among(state.gateway))


@rule
def _final_pay(pack: Pack, agency: Agency, style: Style, view: Outlook, astronaut: int) -> float:
    """What one more would earn in the last Maintenance and the final scoring."""
    count, hope = view.crew[astronaut], 0.0
    for index in range(LABORATORIES):
        if pack.laboratory_types[index] == astronaut:
            slots = slots_in(agency, Structure.TOP_LABORATORY + index)
            if count < slots:
                sure = rules.LABORATORY_VP[count + 1] - rules.LABORATORY_VP[count]
                average = (rules.LABORATORY_VP[slots] - rules.LABORATORY_VP[count]) / (slots - count)
                return style.researchers * (average if view.turns > 0 else sure)
            if slots == 0 and count < LABORATORY_SLOTS:
                hope = style.future_researchers * min(1.0, 3 * view.youth)
            count -= slots
    if astronaut == Astronaut.SCIENTIST and count < slots_in(agency, Structure.DOME):
        return hope + rules.SCIENTIST_VP
    return hope + (1.0 if agency.built[Structure.HEADQUARTERS] > 0 else style.bystander)


@rule
def recruit_worth(state: State, view: Outlook, types: int) -> float:
    """Of housing now the best of these types."""
    best = 0.0
    if rules.has_vacancy(rules.own_agency(state)):
        for astronaut in bits(types):
            best = max(best, view.recruit[astronaut] if view.room > 0 else view.retrieval[astronaut])
    return best


@rule
def _discount_worth(style: Style, place: int, astronaut: int, turns: int) -> float:
    """Only Technicians and Scientists in Workshops do anything between Maintenances."""
    if place != Structure.WORKSHOP or astronaut == Astronaut.ENGINEER:
        return 0.0
    rate = style.workshop_technician if astronaut == Astronaut.TECHNICIAN else style.workshop_scientist
    return rate * turns


@rule
def rate_recruits(style: Style, view: Outlook, ratings: Ratings) -> None:
    for place in range(counts.PLACES):
        for astronaut in range(counts.ASTRONAUTS):
            discount = _discount_worth(style, place, astronaut, view.turns_in_round)
            tidy = NUDGE * (place == Structure.DOME)
            ratings.of[Action.HOUSE + counts.ASTRONAUTS * place + astronaut] = view.recruit[astronaut] + discount + tidy


@rule
def rate_moving_in(state: State, style: Style, view: Outlook, ratings: Ratings) -> None:
    structure = rules.task_in_hand(state).detail
    for place in range(counts.PLACES):
        for astronaut in range(counts.ASTRONAUTS):
            gained = _discount_worth(style, structure, astronaut, view.turns_in_round)
            lost = _discount_worth(style, place, astronaut, view.turns_in_round)
            ratings.of[Action.LIFT + counts.ASTRONAUTS * place + astronaut] = gained - lost - NUDGE


@rule
def _post_pay(pack: Pack, view: Outlook, posts: Posts) -> None:
    """What the next astronaut would earn at each post, given those already placed."""
    domes, workshops = posts.filled[Structure.DOME], posts.filled[Structure.WORKSHOP]
    saved = min(view.bill, rules.ENGINEER_SAVING * workshops[Astronaut.ENGINEER])
    credits = saved + rules.TECHNICIAN_CREDITS * domes[Astronaut.TECHNICIAN]
    so_far, ore = worth(view, Good.CREDITS, credits), domes[Astronaut.ENGINEER]
    pay = posts.pay[Structure.DOME]
    pay[Astronaut.ENGINEER] = worth(view, Good.TITANIUM, ore + 1) - worth(view, Good.TITANIUM, ore)
    pay[Astronaut.TECHNICIAN] = worth(view, Good.CREDITS, credits + rules.TECHNICIAN_CREDITS) - so_far
    saving = min(rules.ENGINEER_SAVING, view.bill - saved)
    posts.pay[Structure.WORKSHOP][Astronaut.ENGINEER] = worth(view, Good.CREDITS, credits + saving) - so_far + NUDGE
    for index in range(LABORATORIES):
        place, astronaut = Structure.TOP_LABORATORY + index, pack.laboratory_types[index]
        present, more = posts.filled[place][astronaut], min(posts.free[place], posts.idle[astronaut])
        if more > 0:
            average = (rules.LABORATORY_VP[present + more] - rules.LABORATORY_VP[present]) / more
            posts.pay[place][astronaut] = average + NUDGE if view.maintenances == 1 else RESERVED


@rule
def _arrange(state: State, pack: Pack, style: Style, view: Outlook, posts: Posts) -> None:
    """Fills the best paid post again and again. The result does not depend on where anyone stands now."""
    agency = rules.own_agency(state)
    next_round = view.turns // max(1, view.maintenances - 1)
    for place in range(counts.WAITING):
        posts.free[place] = slots_in(agency, place)
    posts.pay[Structure.DOME][Astronaut.SCIENTIST] = rules.SCIENTIST_VP
    for astronaut in range(counts.ASTRONAUTS):
        posts.idle[astronaut] = view.crew[astronaut]
        posts.pay[Structure.HEADQUARTERS][astronaut] = view.price[Good.REPUTATION]
        posts.pay[Structure.WORKSHOP][astronaut] = _discount_worth(style, Structure.WORKSHOP, astronaut, next_round)
    while True:
        _post_pay(pack, view, posts)
        best, best_place, best_type = 2 * NUDGE, counts.WAITING, 0
        for place in range(counts.WAITING):
            if posts.free[place] > 0:
                for astronaut in range(counts.ASTRONAUTS):
                    if posts.idle[astronaut] > 0 and posts.pay[place][astronaut] > best:
                        best, best_place, best_type = posts.pay[place][astronaut], place, astronaut
        if best_place == counts.WAITING:
            return
        posts.filled[best_place][best_type] += 1
        posts.free[best_place] -= 1
        posts.idle[best_type] -= 1


class _Openings(Record):
    """The posts of an arrangement that are not yet taken."""

    in_place: Array[int] = sized(counts.PLACES)
    for_type: Array[int] = sized(counts.ASTRONAUTS)


@rule
def rate_reorganising(state: State, pack: Pack, style: Style, view: Outlook, ratings: Ratings) -> None:
    """An astronaut is lifted only if it, or its slot, is wanted for the best arrangement."""
    agency, posts, openings = rules.own_agency(state), local(Posts), local(_Openings)
    _arrange(state, pack, style, view, posts)
    for place in range(counts.PLACES):
        for astronaut in range(counts.ASTRONAUTS):
            missing = max(0, posts.filled[place][astronaut] - agency.housed[place][astronaut])
            openings.in_place[place] += missing
            openings.for_type[astronaut] += missing
    for place in range(counts.PLACES):
        for astronaut in range(counts.ASTRONAUTS):
            choice, stake = counts.ASTRONAUTS * place + astronaut, NEEDLESS_MOVE + posts.pay[place][astronaut]
            surplus = agency.housed[place][astronaut] - posts.filled[place][astronaut]
            in_the_way = openings.in_place[place] > agency.vacancies[place]
            wanted = in_the_way or openings.for_type[astronaut] > agency.unhoused[astronaut]
            ratings.of[Action.LIFT + choice] = NEEDLESS_MOVE if surplus > 0 and wanted else -stake
            ratings.of[Action.HOUSE + choice] = stake if surplus < 0 else SPARE * view.recruit[astronaut]
