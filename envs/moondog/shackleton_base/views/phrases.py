"""Costs, gains and cards in words."""

from moondog.kit import Content, amounts, bits, singulars
from moondog.shackleton_base.model.components import Ability, Bundle, Exchange, Pack, Project
from moondog.shackleton_base.model.terms import Leader, Per, When

_WHEN = {
    When.ACTION: "as an action, {gain}",
    When.INCOME: "income of {gain}",
    When.GAME_END: "at the end, {gain}",
    When.BUILD: "after building, {gain}",
    When.FUND: "after funding, {gain}",
    When.PANEL: "after building a panel, {gain}",
    When.GATEWAY: "at the Gateway, {gain}",
    When.BOARD_ACTION: "after this corporation's board action, {gain}",
    When.ENGINEER_AT_CRATER: "with an Engineer at the crater, {gain}",
    When.TECHNICIAN_AT_CRATER: "with a Technician at the crater, {gain}",
    When.SCIENTIST_AT_CRATER: "with a Scientist at the crater, {gain}",
    When.COMMAND_DISCOUNT: "command slots cost {gain} less",
    When.PROJECT_DISCOUNT: "projects cost {gain} less",
    When.UPKEEP_DISCOUNT: "upkeep is {gain} less",
}
PROGRESS = ("tourist", "hold filled", "contract", "greenhouse", "defence step", "technology", "point of size and crew")
_LEADERS = {
    Leader.CANADA_A: "before the main action, pay {credits} to swap its astronaut with one at the Gateway",
    Leader.CANADA_B: "after building, pay {credits} to house an astronaut from the Gateway",
    Leader.EUROPE_A: "crater fees are 1 a sector, and each activated sector gives {credits}",
    Leader.EUROPE_B: "after a crater action, pay {credits} for a Corporation action",
    Leader.JAPAN_A: "projects are cheaper by {credits}",
    Leader.JAPAN_B: "when funding, pay {credits} to activate a token of that corporation",
    Leader.USA_A: "when building, pay {credits} in place of 1 Titanium or 1 Rare Earth "
    "(with a Headquarters, {improved} each for one of each)",
    Leader.USA_B: "after building, pay {credits} to mine that sector",
}


def goods(content: Content[Pack], bundle: Bundle) -> dict[str, int]:
    return {content.names["good"][good]: bundle.amounts[good] for good in bits(bundle.goods)}


def bundle_text(content: Content[Pack], bundle: Bundle) -> str:
    return singulars(amounts(goods(content, bundle)), content.plurals)


def exchange_text(content: Content[Pack], deal: Exchange) -> str:
    gain = f" for {bundle_text(content, deal.gain)}" if deal.gain.goods else ""
    return f"pay {bundle_text(content, deal.cost)}{gain}"


def ability_text(content: Content[Pack], corporation: int, ability: Ability) -> str:
    gain = bundle_text(content, ability.gain)
    if ability.per != Per.ONCE:
        housed = "housed " if Per.ENGINEER <= ability.per <= Per.SCIENTIST else ""
        counted = PROGRESS[corporation] if ability.per == Per.PROGRESS else Per.labels()[ability.per]
        gain += f" for each {housed}{counted}"
    if ability.cost.goods:
        gain = f"pay {bundle_text(content, ability.cost)} for {gain}"
    return _WHEN[When(ability.when)].format(gain=gain) + (", once a round" if ability.once_per_round else "")


def project_text(content: Content[Pack], corporation: int, project: Project) -> str:
    parts = [f"{project.vp} VP at the end"]
    if project.now.goods:
        parts.append(f"at once, {bundle_text(content, project.now)}")
    if project.ability.when != When.NEVER:
        parts.append(ability_text(content, corporation, project.ability))
    return "; ".join(parts)


def leader_text(content: Content[Pack], leader: int) -> str:
    plain, improved = content.pack.leaders[leader]
    credits = f"{plain} Credits" + f" ({improved} with a Headquarters)" * (leader != Leader.USA_A)
    return singulars(_LEADERS[Leader(leader)].format(credits=credits, improved=improved), ["Credits"])
