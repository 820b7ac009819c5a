"""What the baselines know of Shackleton Base. The game's definition names each part."""

from pathlib import Path

POLICY = {version: Path(__file__).with_name(f"ppo-v{version}.safetensors") for version in (1, 2)}
POLICY_V0 = Path(__file__).with_name("ppo-v0.safetensors")

# An investment pays many decisions on, so returns look far ahead. They are then noisy, which calls for many games
# through a small network, and for the heuristic's advice. Pointer heads spare it learning each slot and sector apart.
TRAINING = {
    "architecture": "entity",
    "layers": (128, 192),
    "envs": 512,
    "rollout": 128,
    "batch": 2048,
    "learning_rate": 3e-3,
    "imitation": 0.12,
    "opponents": ("self", "heuristic"),
    "gae_lambda": 0.98,
    "entropy": 0.02,
    "shaping": 0.1,
    "heuristic_penalty": 0.5,
}
