"""Space Dogsbody, a game by Alex Churchill."""

import dataclasses
import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from moondog.kit import Content, Definition, Entry, Option
from moondog.space_dogsbody.model.actions import Action
from moondog.space_dogsbody.model.components import MAX_ROUNDS, Pack
from moondog.space_dogsbody.model.events import Event
from moondog.space_dogsbody.model.state import State
from moondog.space_dogsbody.packs import content, family
from moondog.space_dogsbody.rules import decisions, hidden, setup
from moondog.space_dogsbody.views import (
    changes,
    data,
    descriptions,
    entities,
    faces,
    glossary,
    observation,
    picture,
    places,
    refusals,
    rulebook,
    scene,
    text,
    yields,
)
from moondog.space_dogsbody.views.layout import Observation
from moondog.space_dogsbody.views.v0 import layout as layout_v0, observation as observation_v0


def _read_pack(entry: Entry, options: Mapping[str, Any]) -> Content[Pack]:
    return faces.with_faces(content.read_pack(entry, options))


DEFINITION: Definition[State, Any, Any] = Definition(
    name="space_dogsbody",
    version=1,
    options=[
        Option.integer("max_rounds", 200, 1, MAX_ROUNDS, "truncate the game after this many rounds"),
        Option.switch("market", "play the market variant"),
    ],
    max_decisions=2**32 - 1,  # max_rounds comes first
    state=State,
    observation=Observation,
    actions=Action,
    events=Event,
    entities=entities.ENTITIES,
    standard_pack=Path(__file__).with_name("standard-v1.toml"),
    read_pack=_read_pack,
    vary_pack=family.vary_pack,
    set_up=setup.set_up,
    list_legal=decisions.list_legal,
    apply=decisions.apply,
    observe=observation.observe,
    redraw=hidden.redraw,
    open_choices=True,
    describe=yields.describe,
    describe_briefly=descriptions.as_forced,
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
    heuristic="moondog_agents.space_dogsbody.heuristic:HEURISTIC",
    balance="moondog_agents.space_dogsbody.balance",
    policy="moondog_agents.space_dogsbody:POLICY",
)

# Version 0 is kept, with its play unchanged, so that stored packs, replays and policies open.
DEFINITION_V0 = dataclasses.replace(
    DEFINITION,
    version=0,
    observation=layout_v0.Observation,
    actions=Action.before(Action.KEEP),
    entities=entities.ENTITIES_V0,
    standard_pack=Path(__file__).with_name("standard-v0.toml"),
    read_pack=content.read_pack_v0,
    observe=observation_v0.observe,
    describe=descriptions.describe,
    rules=rulebook.rules,
    heuristic="moondog_agents.space_dogsbody.heuristic:HEURISTIC_V0",
    policy="moondog_agents.space_dogsbody:POLICY_V0",
)
