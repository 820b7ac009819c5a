"""How the learning rate and the coefficients of self-play's loss change over a run."""

from typing import Generic, NamedTuple, TypeVar

from moondog_agents.training.fading import unfaded
from moondog_agents.training.settings import SelfPlaySettings

WARM_UP = 0.01  # the share of the run in which the learning rate rises
FADE_BEGINS = 0.7  # late, since learning slows once the margin is no longer paid for
WARM_START_RATE_FACTOR = 3.0  # a teacher's labels are far less noisy than advantages, so they bear a higher rate
WARM_START_RATE_LIMIT = 4.5e-3  # that factor raises no rate above this

Number = TypeVar("Number")


class Schedule(NamedTuple, Generic[Number]):
    """The values for one update, as floats or as tensors.

    A run begins with a warm start, in which the learner imitates what the teacher would do in every position of the
    learner's games, as in DAgger (Ross, Gordon and Bagnell, 2011). That takes the first `settings.imitation` of the
    run, in whose second half PPO gradually takes over. With `settings.imitation_coef`, some imitation goes on
    beside PPO, as in kickstarting (Schmitt and others, 2018).

    Attributes:
        learning_rate: `settings.learning_rate`, rising from a tenth in the first 1% of the run, and falling linearly
            to 0 at its end. Pure imitation raises that up to threefold, until PPO takes over.
        policy_coef: The weight of PPO's clipped objective, from 0 to 1.
        imitation_coef: The weight of the cross-entropy with the teacher's action.
        penalty_coef: The weight of the heuristic penalty, from `settings.heuristic_penalty`.
        entropy_coef: The weight of the entropy bonus.
        margin_coef: The reward for one point of score margin, from `settings.shaping`.
    """

    learning_rate: Number
    policy_coef: Number
    imitation_coef: Number
    penalty_coef: Number
    entropy_coef: Number
    margin_coef: Number

    @staticmethod
    def at(progress: float, settings: SelfPlaySettings) -> "Schedule[float]":
        """`progress` goes from 0 to 1 over the run."""
        warm_start = min(1.0, 2 - 2 * progress / settings.imitation) if progress < settings.imitation else 0.0
        raised_rate = min(WARM_START_RATE_FACTOR * settings.learning_rate, WARM_START_RATE_LIMIT)
        extra_rate = max(0.0, raised_rate - settings.learning_rate)
        ramp = min(0.1 + progress / WARM_UP, 1 - progress)
        fade = unfaded(progress, FADE_BEGINS)
        return Schedule(
            learning_rate=(settings.learning_rate + extra_rate * warm_start) * ramp,
            policy_coef=1 - warm_start,
            imitation_coef=warm_start + settings.imitation_coef * (1 - progress) * fade,
            penalty_coef=settings.heuristic_penalty * (1 - progress) * fade,
            entropy_coef=settings.entropy * (1 - 0.9 * progress) * fade,
            margin_coef=settings.shaping * fade,
        )
