"""Moondog as a user gets it: in a new environment, outside the checkout."""

import importlib.metadata
import os
import shutil
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import Version

import moondog
from tests.support.processes import ROOT

TINY = "--steps 64 --envs 8 --rollout 8 --layers 8 --evaluations 1 --final-games 2"


def call(folder, *command, status=0, typed=None):
    environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "NUMBA_BOUNDSCHECK")}
    done = subprocess.run(
        command, cwd=folder, env=environment, input=typed, capture_output=True, text=True, timeout=1200
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stderr if status else done.stdout


def wheel_from_the_sdist(folder):
    call(ROOT, sys.executable, "-m", "build", "--no-isolation", "--outdir", folder / "dist")
    (wheel,) = (folder / "dist").glob("*.whl")
    return wheel.as_uri()


def git_url(folder):
    """Of the files as they are now, committed or not."""
    for path in call(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")[:-1]:
        if (ROOT / path).exists():
            (folder / "clone" / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / path, folder / "clone" / path)
    for verb in ("init", "add --all", "-c user.name=Moondog -c user.email= commit --no-verify --message Test"):
        call(folder / "clone", "git", *verb.split())
    return f"git+file://localhost{folder / 'clone'}"  # older pips refuse a named URL without a host


CHECKERS = """
import gymnasium, pettingzoo.test, moondog
from gymnasium.utils.env_checker import check_env

pettingzoo.test.api_test(pettingzoo.make("aec", "moondog/pig-v0"))
check_env(gymnasium.make("moondog/Pig-v0").unwrapped, skip_render_check=True)
"""


def play_pig(folder, programs, command):
    call(folder, programs / "pip", "install", "--no-compile", ROOT / "examples" / "pig")
    assert "no fault in 200 games" in command("check pig")
    assert "mcts-v0" in command("match pig mcts random --games 20 --record games")
    assert "ratings.png" in command("tournament pig mcts mcts:10 --games 30 --workers 2")
    assert "policy.safetensors" in command(f"train pig {TINY}")
    assert "Scores: Player 0 has" in call(folder, programs / "moondog", "play", "pig", typed="2\n" * 200)
    assert "Wrote" in command("replay games/pig-0001.json --html pig.html")
    assert "Passed API test" in call(folder, programs / "python", "-c", CHECKERS)


@pytest.mark.parametrize("source", [wheel_from_the_sdist, git_url])
def test_the_core_plays_without_torch_and_the_train_extra_trains(source, tmp_path):
    url, programs = source(tmp_path), tmp_path / "venv" / "bin"

    def command(line, status=0):
        return call(tmp_path, programs / "moondog", *line.split(), status=status)

    call(tmp_path, sys.executable, "-m", "venv", "venv")
    call(tmp_path, programs / "pip", "install", "--no-compile", f"moondog @ {url}")
    assert "torch" not in call(tmp_path, programs / "pip", "list")
    for name in moondog.games():
        assert "ppo-v2" in command(f"match {name} ppo heuristic --games 2 --record games")
    assert "Wrote" in command("replay games/space_dogsbody-0001.json --html game.html")
    assert len(list((tmp_path / "venv").glob("lib/*/site-packages/moondog/drawing/fonts/*.ttf"))) == 2
    for line, extra in {
        "train space_dogsbody": "train",
        "tournament space_dogsbody random": "arena",
        "balance space_dogsbody --plot a.png": "arena",
        "replay games/space_dogsbody-0001.json --gif a.gif": "render",
        "record space_dogsbody random --out a.parquet": "data",
        "match space_dogsbody random random --ray auto": "ray",
        "match space_dogsbody llm:any random": "llm",
        "benchmark space_dogsbody random": "arena",
        "serve": "web",
    }.items():
        assert f'pip install ".[{extra}]"' in command(line, status=2)

    if source is wheel_from_the_sdist:  # the extras install the same way from either source
        train_and_play_pig(tmp_path, url, command)
    shutil.rmtree(tmp_path / "venv")  # pytest keeps its folders, and this is a gigabyte


def train_and_play_pig(tmp_path, url, command):
    programs = tmp_path / "venv" / "bin"
    torch = Version(importlib.metadata.version("torch")).base_version  # an open range may bring gigabytes of CUDA
    call(tmp_path, programs / "pip", "install", "--no-compile", f"torch=={torch}", f"moondog[train] @ {url}")
    command(f"train space_dogsbody {TINY} --out run")
    assert call(tmp_path, programs / "tensorboard", "--inspect", "--logdir", "run").count("wins/") == 2
    assert "run/policy.safetensors" in command("match space_dogsbody run/policy.safetensors random --games 2")
    play_pig(tmp_path, programs, command)


def test_this_environment_has_the_lowest_versions_that_moondog_allows():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = [line for extra, lines in project["optional-dependencies"].items() if extra != "bench" for line in lines]
    for needed in map(Requirement, project["dependencies"] + extras):
        if needed.name != "moondog":
            (lowest,) = (Version(each.version) for each in needed.specifier if each.operator == ">=")
            assert Version(Version(importlib.metadata.version(needed.name)).public) == lowest, needed


def test_no_python_is_allowed_that_a_dependency_refuses():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    allowed = set(SpecifierSet(project["requires-python"]).filter(f"3.{minor}" for minor in range(40)))
    for needed in map(Requirement, project["dependencies"]):
        theirs = SpecifierSet(importlib.metadata.metadata(needed.name).get("Requires-Python", ""))
        assert set(theirs.filter(allowed)) == allowed, needed
