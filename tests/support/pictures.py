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
