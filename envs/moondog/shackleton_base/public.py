"""What a heuristic, or any other code outside the game, may read of its position and its rules."""
# ruff: noqa: F401

from moondog.shackleton_base.model import counts, crater
from moondog.shackleton_base.model.actions import PAYMENTS, Action
from moondog.shackleton_base.model.components import (
    ACTION_PROJECTS,
    BERTHS,
    OPEN_CONTRACTS,
    TECHNOLOGIES,
    Ability,
    Bundle,
    Cost,
    Exchange,
    Pack,
    Project,
)
from moondog.shackleton_base.model.state import NEUTRAL, Agency, State, Step, own_agency, task_in_hand
from moondog.shackleton_base.model.terms import (
    NONE,
    Astronaut,
    Command,
    Corporation,
    Good,
    Kind,
    Leader,
    Per,
    ReputationAction,
    Structure,
    When,
)
from moondog.shackleton_base.packs.options import triples
from moondog.shackleton_base.rules.abilities import action_project, project_card, tally
from moondog.shackleton_base.rules.building import LABORATORY_CREDITS, amounts_due, cost_of, could_build, ways_to_pay
from moondog.shackleton_base.rules.commands import CORPORATION_ACTIONS, slot_cost
from moondog.shackleton_base.rules.corporations import progress
from moondog.shackleton_base.rules.corporations.artemis_tours import progress as tourists_hosted
from moondog.shackleton_base.rules.corporations.evergreen_farms import gardens, sites as greenhouse_sites
from moondog.shackleton_base.rules.corporations.moon_mining import holds_left
from moondog.shackleton_base.rules.corporations.sky_watch import (
    defence,
    rivals_ahead,
    strength as asteroid_strength,
    threatened,
)
from moondog.shackleton_base.rules.corporations.to_mars import berths
from moondog.shackleton_base.rules.economy import at_hand
from moondog.shackleton_base.rules.energy import (
    MOST_ENERGY_FOR_A_PANEL,
    Means,
    energy_bill,
    marks_bought,
    marks_reached,
    take_stock,
)
from moondog.shackleton_base.rules.exploiting import (
    CREDITS_PER_SECTOR,
    GATEWAY_CREDITS,
    activated_in,
    fee_per_sector,
    taken_slots,
)
from moondog.shackleton_base.rules.funding import credits_asked, energy_asked, price_on
from moondog.shackleton_base.rules.goals import free_goal_slots, goal_vp
from moondog.shackleton_base.rules.housing import count_housed, count_laboratories, has_vacancy, types_among
from moondog.shackleton_base.rules.leaders import leader_number
from moondog.shackleton_base.rules.maintenance import (
    ENGINEER_SAVING,
    SCIENTIST_VP,
    TECHNICIAN_CREDITS,
    VP_PER_MISSING_CREDIT,
    upkeep_before_engineers,
)
from moondog.shackleton_base.rules.majorities import lead_in, size_within
from moondog.shackleton_base.rules.rounds import first_shuttle
from moondog.shackleton_base.rules.scoring import LABORATORY_VP
from moondog.shackleton_base.rules.sectors import kind_in, ore_of, room_for, within_reach_of_power
from moondog.shackleton_base.rules.tokens import ALL_CORNERS, free_corners, kinds_on, occupied_corners
