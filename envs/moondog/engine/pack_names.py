"""What the option `content` can name: the standard pack, a file, generated packs, or a list of those."""

import os
import re
from typing import Any

from moondog import checks

STANDARD = "standard"
GENERATED = "generated:"
TRAINING_SEEDS = range(1_000_000)
TEST_SEEDS = range(1_000_000, 2_000_000)
MAX_PACKS = 1000
FORMS = "'standard' or the path of a pack, 'generated:SEED' or 'generated:FIRST-LAST', or a list of those"


def checked(value: object) -> str | list[str]:
    """As plain JSON data."""
    many = isinstance(value, list | tuple)
    given: list[Any] = list(value) if isinstance(value, list | tuple) else [value]
    if not given or not all(isinstance(each, str | os.PathLike) for each in given):
        raise ValueError(f"content must be {FORMS}, not {checks.show(value)}")
    names = [os.fsdecode(each) for each in given]
    if (count := sum(len(seeds_of(name) or [name]) for name in names)) > MAX_PACKS:
        raise ValueError(f"a game mixes at most {MAX_PACKS:,} packs, not {count:,}")
    return names if many else names[0]


def seeds_of(name: str) -> range | None:
    """None unless it names generated packs."""
    if not name.startswith(GENERATED):
        return None
    found = re.fullmatch(r"([0-9]{1,7})(?:-([0-9]{1,7}))?", name.removeprefix(GENERATED).strip())
    if not found or not (seeds := range(int(found[1]), int(found[2] or found[1]) + 1)) or seeds[-1] > TEST_SEEDS[-1]:
        forms = f"'generated:SEED' or 'generated:FIRST-LAST', from 0 to {TEST_SEEDS[-1]}"
        raise ValueError(f"generated packs are named {forms}, not {checks.show(name)}")
    return seeds


def mixed(content: str | list[str]) -> list[str]:
    """The name of each pack of a mixture. It is empty where `content` names one pack."""
    if isinstance(content, str):
        return [f"{GENERATED}{seed}" for seed in seeds] if len(seeds := seeds_of(content) or ()) > 1 else []
    return [each for name in content for each in mixed(name) or [name]]
