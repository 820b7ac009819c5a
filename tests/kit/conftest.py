import gymnasium
import pytest

import moondog
from moondog.engine import catalogue
from tests.kit import pigs


@pytest.fixture
def register(monkeypatch, tmp_path):
    """Registers a copy of Pig for one test, and gives its definition."""
    monkeypatch.setattr(catalogue, "_registered", {})
    monkeypatch.setattr(catalogue, "_installed", lambda: catalogue.OURS)
    known = set(gymnasium.registry)

    def registered(*changes):
        moondog.register(
            definition := pigs.imported(
                pigs.write(tmp_path, *changes)[0] if changes else pigs.FOLDER / "moondog_pig.py"
            )
        )
        return definition

    yield registered
    for name in set(gymnasium.registry) - known:
        del gymnasium.registry[name]


@pytest.fixture
def pig(register):
    register()
    return moondog.load("pig")
