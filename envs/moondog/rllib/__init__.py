"""The adapter for RLlib: a multi-agent environment, and a PPO module that respects its masks."""

from moondog.extras import needs_extra

with needs_extra("ray", "moondog.rllib"):
    from moondog.rllib.env import MultiAgentTable
    from moondog.rllib.masking import MaskedModule

__all__ = ["MaskedModule", "MultiAgentTable"]
