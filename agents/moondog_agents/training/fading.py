"""How both trainers take away their aids, so that a policy ends by being paid the game's own reward alone.

The aids are the score margin, the entropy bonus and the heuristic's advice. Each speeds learning up, and each pays for
something other than winning: the margin, for one, pays a leader to prolong the game.
"""

FADE_ENDS = 0.8  # early enough that the falling learning rate can still undo what the aids taught


def unfaded(progress: float, fade_begins: float) -> float:
    """The share of its weight that an aid has left, `progress` of the way from 0 to 1."""
    left = (FADE_ENDS - progress) / (FADE_ENDS - fade_begins)
    return max(0.0, min(1.0, left))
