"""Reading pictures back."""

from xml.etree import ElementTree

from tests.packs.editing import at, edited, load, paths, put

SVG = "{http://www.w3.org/2000/svg}"
MARKUP = "<img src=x>&lt;"


def texts_of(svg):
    """Raises for anything but well-formed XML."""
    return [element.text for element in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def with_markup_for_names(name, folder, **options):
    """A game whose missions or projects all have MARKUP in their names."""
    pack = edited(name)
    named = [path for path in paths(pack) if path[-1] == "name" and {"missions", "projects"} & set(path)]
    assert all(isinstance(at(pack, path), str) for path in named)
    for number, path in enumerate(named):
        put(pack, path, f"{MARKUP}{number}")
    return load(name, folder, pack, **options)


SCREENS = [(1366, 768), (1024, 768), (768, 1024)]

# In pixels on the screen, of the smallest text that is shown.
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("body *")]
    .filter((each) => each.checkVisibility())
    .filter((each) => [...each.childNodes].some((node) => node.nodeType === 3 && node.data.trim()))
    .map((each) => parseFloat(getComputedStyle(each).fontSize) * (each.getScreenCTM?.().a ?? 1)))"""


def check_readable(tab):
    """At each size, no text is too small, and the board, the decision and the log are on the screen together."""
    for width, height in SCREENS:
        tab.set_viewport_size({"width": width, "height": height})
        assert tab.evaluate(SMALLEST_TEXT) >= 10, (width, height)
        for part in ("#board", "#desk", "#log", "#panels", "#tools"):
            box = tab.locator(part).bounding_box()
            assert 0 <= box["x"] <= box["x"] + box["width"] <= width, (part, width)
            assert 0 <= box["y"] < box["y"] + box["height"] <= height, (part, width)
    tab.set_viewport_size(dict(zip(("width", "height"), SCREENS[0], strict=True)))
