"""What the baselines know of Space Dogsbody. The game's definition names each part."""

from pathlib import Path

POLICY = {version: Path(__file__).with_name(f"ppo-v{version}.safetensors") for version in (1, 2)}
POLICY_V0 = Path(__file__).with_name("ppo-v0.safetensors")
