"""The fixtures that several folders of tests use."""

import os
import shutil
import sys
import warnings

import gymnasium
import pytest

import moondog
from moondog.engine import catalogue
from moondog_agents.cli import main
from tests.kit import pigs, small_games
from tests.support.games import OUR_GAMES

QUIET_BROWSER = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(params=OUR_GAMES)
def name(request):
    return request.param


@pytest.fixture
def moondog_command(capsys, tmp_path, monkeypatch):
    """Runs a command line in an empty folder, and gives what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        assert main(line.split()) == status, capsys.readouterr().err
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run


@pytest.fixture(scope="module")  # Playwright's event loop must be gone before a notebook runs its own
def browser():
    from playwright.sync_api import sync_playwright

    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("needs Chromium on PATH, or its path in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET_BROWSER)


@pytest.fixture
def tab(browser):
    with browser.new_context(offline=True, viewport={"width": 1500, "height": 900}) as context:
        yield context.new_page()


@pytest.fixture
def register(monkeypatch, tmp_path):
    """Registers a copy of Pig for one test, and gives its definition."""
    monkeypatch.setattr(catalogue, "_registered", {})
    monkeypatch.setattr(catalogue, "_installed", lambda: catalogue.OURS)
    monkeypatch.setattr(sys, "path", sys.path.copy())  # a game's file adds its folder
    warnings.filterwarnings("ignore", "Overriding environment")  # PettingZoo's registry keeps earlier tests' games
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
def small_game(register, tmp_path):
    """Registers one of the small games for one test, with changes to its source, and loads it."""

    def loaded(name, *changes, **options):
        return moondog.load(moondog.register(small_games.path(name, tmp_path, *changes)).id, **options)

    return loaded


@pytest.fixture
def pig(register):
    register()
    return moondog.load("pig")


@pytest.fixture(autouse=True)
def short_input_survey(monkeypatch):
    """Every run first measures its inputs' spread, which would take longer than all of a test's training."""
    monkeypatch.setattr("moondog_agents.training.inputs._SAMPLE_STEPS", 40)


@pytest.fixture
def unplotted_curves(monkeypatch):
    """Drawing the learning curve takes half of a tiny run's time. The file still differs with the curve."""
    monkeypatch.setattr(
        "moondog_agents.training.report.plot_curve", lambda path, title, curve, *_: path.write_text(repr(curve))
    )
