"""Where in the crater structures, greenhouses and tokens belong."""

from moondog.kit import Array, Int8, Ratings, Record, bits, count_bits, has, local, rule, sized, table
from moondog.shackleton_base import public as rules
from moondog.shackleton_base.public import Action, Pack, State, counts, crater
from moondog_agents.shackleton_base.heuristic.outlook import NEVER, Outlook, token_worth
from moondog_agents.shackleton_base.heuristic.styles import Style


def _rows_through(sector: int) -> list[int]:
    return [row for row in range(crater.ROWS) if has(crater.ROW_SECTORS[row], sector)]


ROWS_THROUGH: Array[Array[int]] = table([_rows_through(sector) for sector in range(crater.SECTORS)], Int8)
NEIGHBOURLY = 0.1  # for each sector beside a greenhouse that could yet be built on


class Survey(Record):
    """What is at stake in each row and sector, whatever is built there."""

    lead: Array[int] = sized(crater.ROWS)  # in size, over the strongest rival
    majority: Array[float] = sized(crater.ROWS)
    sector: Array[float] = sized(crater.SECTORS)


class _Rows(Record):
    worth: Array[float] = sized(crater.ROWS)


@rule
def survey(state: State, pack: Pack, style: Style, view: Outlook, ground: Survey) -> None:
    seat, own, taken, use = state.player, state.colours[state.player].sectors, rules.taken_slots(state), local(_Rows)
    astronaut = (view.retrieval[0] + view.retrieval[1] + view.retrieval[2]) / 3 + style.spite
    for row in range(crater.ROWS):
        ground.lead[row] = rules.lead_in(state, row, seat)
        active = count_bits(rules.activated_in(state, row))
        visitors = count_bits(taken & (1 << crater.ROW_ENDS[row][0] | 1 << crater.ROW_ENDS[row][1]))
        ground.majority[row] = style.poaching * visitors * astronaut + style.majority * view.youth * (1 + active)
        mine = count_bits(crater.ROW_SECTORS[row] & own)
        use.worth[row] = view.youth * (style.own_row * mine * mine + style.busy_row * active)
    garden, corners = rules.gardens(rules.own_agency(state)), rules.occupied_corners(state)
    for sector in range(crater.SECTORS):
        rows = ROWS_THROUGH[sector]
        total = use.worth[rows[0]] + use.worth[rows[1]] + use.worth[rows[2]]
        total += view.youth * style.rare_site * has(pack.rare_sectors, sector)
        total += view.youth * style.token_site * (crater.CORNERS_OF[sector] & corners != 0)
        ground.sector[sector] = total + pack.farms.vp_per_structure * has(garden, sector)


@rule
def _hold(lead: int) -> float:
    """How firmly a lead in size holds a row. With no lead it is a toss-up, or the row is empty."""
    return 0.0 if lead < 0 else 0.3 if lead == 0 else min(1.0, 0.7 + 0.1 * lead)


@rule
def site_worth(pack: Pack, view: Outlook, ground: Survey, sector: int, size: int) -> float:
    """Of adding that much size to a sector, or of taking it away if negative."""
    total = ground.sector[sector] if size > 0 else -ground.sector[sector]
    for row in ROWS_THROUGH[sector]:
        total += ground.majority[row] * (_hold(ground.lead[row] + size) - _hold(ground.lead[row]))
    return total - view.impact * pack.watch.vp_lost_per_size * size * has(view.threatened, sector)


@rule
def rate_sites(pack: Pack, view: Outlook, ground: Survey, kind: int, sectors: int, ratings: Ratings) -> float:
    """Gives the best rating."""
    best = NEVER
    for sector in bits(sectors):
        rating = site_worth(pack, view, ground, sector, counts.SIZE[kind])
        ratings.of[Action.SECTOR + sector] = rating
        best = max(best, rating)
    return best


@rule
def token_beside(state: State, view: Outlook, sector: int) -> float:
    return token_worth(view, rules.kinds_on(state, crater.CORNERS_OF[sector]))


@rule
def garden_worth(state: State, pack: Pack, view: Outlook, covered: int, sector: int) -> float:
    """Of a greenhouse there, when the player's others have `covered` some sectors."""
    added = crater.AROUND[sector] & ~covered
    structures = count_bits(added & state.colours[state.player].sectors)
    return pack.farms.vp_per_structure * (structures + NEIGHBOURLY * view.youth * count_bits(added))


@rule
def rate_corners(state: State, pack: Pack, style: Style, view: Outlook, ratings: Ratings) -> None:
    """A token is best where it serves the player's own sectors, above all those that have none."""
    occupied = rules.occupied_corners(state)
    for corner in bits(rules.free_corners(state, pack)):
        served = 0.0
        for sector in bits(state.all_colours.sectors):
            if has(crater.CORNERS_OF[sector], corner):
                share = 1.0 if has(state.colours[state.player].sectors, sector) else 0.2
                served += share / (1 + count_bits(crater.CORNERS_OF[sector] & occupied))
        ratings.of[Action.CORNER + corner] = style.token_site * view.youth * served
