"""What changes over a run: first imitation, then PPO with a falling learning rate."""

from dataclasses import dataclass
from typing import Self

from moondog_agents.training.fading import unfaded
from moondog_agents.training.settings import Settings

# Labels are far less noisy than advantages, so imitation takes many large steps whatever PPO's settings are.
IMITATION_BATCH = 1024
_IMITATION_RATE = 2e-3
_IMITATION_ENTROPY = 0.05  # keeps alive the actions that the teacher never takes

_FADE_BEGINS = 0.5  # of the part after imitation
_WARM_UP = 0.025  # of a phase; Adam's moments need time to fit a new loss


@dataclass(frozen=True)
class Schedule:
    imitating: bool
    learning_rate: float
    entropy_coef: float
    margin_coef: float

    @classmethod
    def at(cls, progress: float, settings: Settings) -> Self:
        """Returns the coefficients for an update that is `progress` of the way through the run, from 0 to 1."""
        if progress < settings.imitation:
            done = progress / settings.imitation
            rate = _IMITATION_RATE * min(_warm_up_factor(done), 0.1 + 2 * (1 - done))
            return cls(
                imitating=True, learning_rate=rate, entropy_coef=_IMITATION_ENTROPY, margin_coef=settings.shaping
            )
        left = (1 - progress) / (1 - settings.imitation)
        rate = settings.learning_rate * min(_warm_up_factor(1 - left), left)
        fade = unfaded(1 - left, _FADE_BEGINS)
        entropy_coef = settings.entropy * left * fade
        return cls(imitating=False, learning_rate=rate, entropy_coef=entropy_coef, margin_coef=settings.shaping * fade)


def _warm_up_factor(done: float) -> float:
    return min(1, 0.2 + 0.8 * done / _WARM_UP)
