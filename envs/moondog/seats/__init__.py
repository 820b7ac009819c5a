"""Agents at the table: the kinds of agent, finding them by name, and playing many games with them."""
