"""The adapter for RLlib: a multi-agent environment, and a PPO module that respects its masks."""

import sys

from moondog.extras import needs_extra

with needs_extra("ray", "moondog.rllib"):
    from moondog.adapters.rllib import env, masking
    from moondog.adapters.rllib.env import MultiAgentTable
    from moondog.adapters.rllib.masking import MaskedModule

__all__ = ["MaskedModule", "MultiAgentTable"]

sys.modules |= {f"{__name__}.env": env, f"{__name__}.masking": masking}  # the names in older RLlib checkpoints
