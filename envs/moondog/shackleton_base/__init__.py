"""Shackleton Base, a game by Fabio Lopiano and Nestore Mangone."""

import dataclasses
import functools
from pathlib import Path
from typing import Any

from moondog.kit import Definition
from moondog.shackleton_base.model.actions import Action
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.events import Event
from moondog.shackleton_base.model.state import State
from moondog.shackleton_base.packs import content, family, options
from moondog.shackleton_base.rules import decisions, hidden, setup
from moondog.shackleton_base.views import (
    brief_descriptions,
    changes,
    data,
    descriptions,
    entities,
    glossary,
    observation,
    picture,
    places,
    refusals,
    rulebook,
    scene,
    text,
)
from moondog.shackleton_base.views.layout import Observation
from moondog.shackleton_base.views.v0 import layout as layout_v0, observation as observation_v0

DEFINITION: Definition[State, Pack, Any] = Definition(
    name="shackleton_base",
    version=1,
    options=[options.CORPORATIONS],
    max_decisions=2**32 - 1,  # three rounds come first
    state=State,
    observation=Observation,
    actions=Action,
    events=Event,
    entities=entities.ENTITIES,
    standard_pack=Path(__file__).with_name("standard-v1.toml"),
    read_pack=content.read_pack,
    vary_pack=family.vary_pack,
    set_up=setup.set_up,
    list_legal=decisions.list_legal,
    apply=decisions.apply,
    observe=observation.observe,
    redraw=hidden.redraw,
    open_choices=True,
    describe=descriptions.describe,
    describe_briefly=brief_descriptions.as_forced,
    changes=changes.changes,
    refusals=refusals.refusals,
    to_dict=data.to_dict,
    to_text=text.to_text,
    to_svg=picture.to_svg,
    to_scene=scene.to_scene,
    locate=places.locate,
    phrases=places.PHRASES,
    goal=glossary.GOAL,
    rules=functools.partial(rulebook.rules, version=1),
    heuristic="moondog_agents.shackleton_base.heuristic:HEURISTIC",
    balance="moondog_agents.shackleton_base.balance",
    policy="moondog_agents.shackleton_base:POLICY",
    training="moondog_agents.shackleton_base:TRAINING",
)

# Version 0 is kept, with its play unchanged, so that stored packs, replays and policies open.
DEFINITION_V0 = dataclasses.replace(
    DEFINITION,
    version=0,
    observation=layout_v0.Observation,
    entities=entities.ENTITIES_V0,
    standard_pack=Path(__file__).with_name("standard-v0.toml"),
    read_pack=content.read_pack_v0,
    observe=observation_v0.observe,
    describe=brief_descriptions.describe,
    rules=rulebook.rules,
    heuristic="moondog_agents.shackleton_base.heuristic:HEURISTIC_V0",
    policy="moondog_agents.shackleton_base:POLICY_V0",
    training=None,
)
