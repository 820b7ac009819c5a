"""The pages of the manual, and their blocks of code."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
INTEGRATIONS = ROOT / "docs" / "integrations.md"  # its examples are run in tests/integrations
TUTORIAL = ROOT / "docs" / "your-own-game.md"  # and these in tests/kit


def blocks(language, pages):
    """By names such as api.md-2."""
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.S | re.M)
    return {
        f"{page.name}-{number}": code
        for page in pages
        for number, code in enumerate(pattern.findall(page.read_text("utf-8")), start=1)
    }
