"""Builders and measures for the tests of corporations, cards and leaders."""

from moondog.shackleton_base.model.terms import Corporation
from tests.shackleton_base.positions import position


def with_corporation(corporation, **setup):
    return position(corporations=[corporation], **setup)


def taking_actions(corporation, **setup):
    """Seat 0 has three Corporation actions, from a free slot and with no bonus to follow."""
    return with_corporation(corporation, **setup).play("engineer to corporate")


def holdings(table, seat=0):
    """A seat's goods, VP and Reputation, and the shared Energy."""
    return table.stock(seat) | {"vp": table.vp(seat), "reputation": table.reputation(seat), "energy": table.energy}


def difference(before, after):
    changes = {name: after.get(name, 0) - before.get(name, 0) for name in before | after}
    return {name: change for name, change in changes.items() if change}


def effect(table, *actions):
    """Plays the actions, and gives what they change for seat 0."""
    before = holdings(table)
    return difference(before, holdings(table.play(*actions)))


def scored(table, corporation, part):
    """Each seat's VP from one part of a corporation: "board", "goal", "projects" or "final scoring"."""
    source = f"{corporation.replace('_', ' ').title()}: {part}"
    return [agency["vp_breakdown"][source] for agency in table.state.to_dict()["agencies"]]


def final_scoring(corporation, **setup):
    return scored(with_corporation(corporation, **setup).score(), corporation, "final scoring")


def token_gives(corporation, token):
    """A Scientist activates the one token at an own Dome."""
    table = with_corporation(corporation, structures={1: "dome"}, tokens={1: token})
    return effect(table, "scientist to slot 1")


def goals_on_offer(table, corporation):
    """Ends a turn that changes nothing, and gives the VP of each goal that seat 0 could then claim."""
    table.play("engineer to corporate", "done")
    board = table.record.board_of[Corporation[corporation.upper()]]
    return [_vp_from(table, action) for action in sorted(table.offered(f"claim board {board + 1}"))]


def _vp_from(table, action):
    state = table.state.clone()
    state.step(table.game.action_names.index(action))
    return state._record.scores[0] - table.vp()
