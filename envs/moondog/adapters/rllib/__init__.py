"""The adapter for RLlib. Users import it as `moondog.rllib`."""
