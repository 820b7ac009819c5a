"""Games as tables of decisions, for imitation and offline RL."""
