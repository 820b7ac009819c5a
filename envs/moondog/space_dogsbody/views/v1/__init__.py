"""Version 1's observation and descriptions."""
