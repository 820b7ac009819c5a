"""Space Dogsbody, a game by Alex Churchill."""

from moondog.engine import checks
from moondog.engine.definition import Definition, Option
from moondog.engine.native import Unit
from moondog.space_dogsbody import content, data, descriptions, observation, picture, text
from moondog.space_dogsbody.actions import Action
from moondog.space_dogsbody.components import MAX_ROUNDS
from moondog.space_dogsbody.events import Event
from moondog.space_dogsbody.layout import Observation
from moondog.space_dogsbody.rules import decisions, hidden, setup
from moondog.space_dogsbody.state import State

DEFINITION = Definition(
    package=__name__,
    name="space_dogsbody",
    title="Space Dogsbody",
    version=0,
    options={
        "max_rounds": Option(
            200,
            lambda value: checks.integer("max_rounds", value, 1, MAX_ROUNDS),
            "truncate the game, as a tie, after this many rounds",
            int,
        ),
        "market": Option(False, lambda value: checks.flag("market", value), "play the market variant"),
    },
    state=State,
    observation=Observation,
    actions=Action,
    events=Event,
    read_pack=content.read_pack,
    set_up=setup.set_up,
    list_legal=decisions.list_legal,
    apply=decisions.apply,
    observe=observation.observe,
    redraw=hidden.redraw,
    describe=descriptions.describe,
    to_dict=data.to_dict,
    to_text=text.to_text,
    to_svg=picture.to_svg,
    unit=Unit("space_dogsbody", __name__),
)
