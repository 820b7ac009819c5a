"""The pages of the manual, and their blocks of code."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
INTEGRATIONS = DOCS / "integrations.md"  # its examples are run in tests/integrations
TUTORIAL = DOCS / "your-own-game.md"  # and these in tests/kit
CARD_TUTORIAL = DOCS / "card-games.md"


def anchors(text):
    """Of its headings, as a git host spells them."""
    headings = re.findall(r"^#+ (.*)", text, re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def blocks(language, pages):
    """By names such as api.md-2."""
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.S | re.M)
    return {
        f"{page.name}-{number}": code
        for page in pages
        for number, code in enumerate(pattern.findall(page.read_text("utf-8")), start=1)
    }
