"""Shackleton Base, a game by Fabio Lopiano and Nestore Mangone."""

from moondog.engine.definition import Definition
from moondog.engine.native import Unit
from moondog.shackleton_base import content, data, descriptions, observation, options, picture, text
from moondog.shackleton_base.actions import Action
from moondog.shackleton_base.events import Event
from moondog.shackleton_base.layout import Observation
from moondog.shackleton_base.rules import decisions, hidden, setup
from moondog.shackleton_base.state import State

DEFINITION = Definition(
    package=__name__,
    name="shackleton_base",
    title="Shackleton Base",
    version=0,
    options={"corporations": options.CORPORATIONS},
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
    unit=Unit("shackleton_base", __name__),
)
