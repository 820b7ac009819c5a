"""Rewrites the rules and components on each game's page from `game.rules()`: `python -m tests.docs.components`."""

from pathlib import Path

import moondog
from moondog.engine import catalogue
from tests.support.games import OUR_GAMES

DOCS = Path(__file__).parents[2] / "docs"
START, END = "<!-- rules: generated -->\n", "<!-- rules: end -->\n"
NEWEST = [f"{name}-v{dict(catalogue.ids())[name]}" for name in OUR_GAMES]  # older pages say only what differs


def page_of(game):
    """The newest version has the plain name."""
    suffix = "" if game.version == dict(catalogue.ids())[game.name] else f"-v{game.version}"
    return DOCS / f"{game.name.replace('_', '-')}{suffix}.md"


def regenerated(game):
    before, rest = page_of(game).read_text(encoding="utf-8").split(START)
    return f"{before}{START}\n{game.rules().split(chr(10) * 2, 2)[2]}\n{END}{rest.split(END)[1]}"


def main():
    for game in map(moondog.load, NEWEST):
        page_of(game).write_text(regenerated(game), encoding="utf-8")
        print(f"wrote docs/{page_of(game).name}")


if __name__ == "__main__":
    main()
