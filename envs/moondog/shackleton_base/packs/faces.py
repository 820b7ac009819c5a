"""Works out the faces of a pack's components. A number too great for its field reads as the field's most."""

from moondog.kit import bits
from moondog.shackleton_base.model.components import Bundle, Pack, Project
from moondog.shackleton_base.model.counts import FIRST_TOKEN, STOCKED_GOODS
from moondog.shackleton_base.model.faces import CostFace, DealFace, GainFace, GoodsFace
from moondog.shackleton_base.model.terms import Good, When
from moondog.shackleton_base.packs.effects import worth

_TOKENS = range(FIRST_TOKEN, STOCKED_GOODS)
_FIELD_OF = ["tokens" if good in _TOKENS else good.name.lower() for good in Good]


def draw_faces(pack: Pack) -> None:
    for sheet in pack.sheets:
        for project in sheet.projects:
            _draw_project(project)
    deals = [pack.tours.tourist, *pack.mining.holds, *pack.research.contracts, pack.farms.greenhouse]
    for deal in *deals, *pack.watch.contributions, *(berth.move for berth in pack.mars.berths):
        _draw_deal(deal.cost, deal.gain, deal.face)
    for technology in pack.robotics.technologies:
        _draw_cost(technology.cost, technology.face.cost)
        technology.face.when, technology.face.worth = technology.ability.when, min(technology.ability.worth, 20)
    for bonus, face in zip(pack.dome_bonuses, pack.dome_faces, strict=True):
        _draw_gain(bonus, face)


def _draw_project(project: Project) -> None:
    ability, face = project.ability, project.card_face
    face.vp, face.once_per_round, face.per = min(project.vp, 12), ability.once_per_round, ability.per
    if ability.when != When.NEVER:
        face.when[ability.when - 1] = True
    _draw_goods(project.now, face.now)
    _draw_goods(ability.gain, face.gain)
    _draw_cost(ability.cost, face.cost)
    _draw_deal(ability.cost, ability.gain, project.action_face)


def _draw_goods(bundle: Bundle, face: GoodsFace) -> None:
    for good in bits(bundle.goods):
        name = _FIELD_OF[good]
        setattr(face, name, min(getattr(face, name) + bundle.amounts[good], 8))


def _draw_deal(cost: Bundle, gain: Bundle, face: DealFace) -> None:
    _draw_cost(cost, face.cost)
    _draw_gain(gain, face.gain)


def _draw_cost(bundle: Bundle, face: CostFace) -> None:
    face.tokens = min(sum(bundle.amounts[good] for good in bits(bundle.goods) if good in _TOKENS), 8)
    face.worth = min(worth(bundle, without=_TOKENS), 20)


def _draw_gain(bundle: Bundle, face: GainFace) -> None:
    face.vp, face.worth = min(bundle.amounts[Good.VP], 12), min(worth(bundle, without=[Good.VP]), 20)
