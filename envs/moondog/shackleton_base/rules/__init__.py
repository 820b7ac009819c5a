"""The rules, one topic a file. `decisions` ties them to the action space."""
