"""What version 1 shows differently: its observation, and its descriptions of actions."""
