"""Rewrites the tables of components on each game's page: `python -m tests.docs.components`."""

import importlib
import tomllib
from pathlib import Path

import moondog
from tests.support.games import OUR_GAMES

DOCS = Path(__file__).parents[2] / "docs"
START, END = "<!-- components: generated -->\n", "<!-- components: end -->\n"


def page_of(name):
    return DOCS / f"{name.replace('_', '-')}.md"


def components(game):
    """The record that the rules read keeps no sources, so each game's module is also given the pack as typed."""
    blocks = importlib.import_module(f"tests.docs.{game.name}").blocks(game, tomllib.loads(game._pack_text))
    return "\n" + "\n\n".join(blocks) + "\n\n"


def regenerated(name):
    before, rest = page_of(name).read_text(encoding="utf-8").split(START)
    _, after = rest.split(END)
    return before + START + components(moondog.load(name)) + END + after


def main():
    for name in OUR_GAMES:
        page_of(name).write_text(regenerated(name), encoding="utf-8")
        print(f"wrote docs/{page_of(name).name}")


if __name__ == "__main__":
    main()
