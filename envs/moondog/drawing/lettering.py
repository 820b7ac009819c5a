"""How wide a text is. Liberation Sans has the widths of Arial and Helvetica, so the layout holds in any browser."""

import functools
import unicodedata

FONTS = "'Liberation Sans', Arial, Helvetica, sans-serif"
ELLIPSIS = "…"

# The characters of each width, in thousandths of the font's size.
# fmt: off
_REGULAR = {
    191: "'", 222: "ijl", 260: "|", 278: " !,./:;I[\\]ft", 333: "()-`r·", 334: "{}", 355: '"', 389: "*", 469: "^",
    500: "Jcksvxyz", 556: "#$0123456789?L_abdeghnopqu", 584: "+<=>~", 611: "FTZ", 667: "&ABEKPSVXY", 722: "CDHNRUw",
    778: "GOQ", 833: "Mm", 889: "%", 944: "W", 1000: "…", 1015: "@",
}
_BOLD = {
    238: "'", 278: " ,./I\\ijl", 280: "|", 333: "!()-:;[]`ft·", 389: "*r{}", 474: '"', 500: "z",
    556: "#$0123456789J_aceksvxy", 584: "+<=>^~", 611: "?FLTZbdghnopqu", 667: "EPSVXY", 722: "&ABCDHKNRU",
    778: "GOQw", 833: "M", 889: "%m", 944: "W", 975: "@", 1000: "…",
}
# fmt: on
_WIDTHS = [{char: width for width, chars in table.items() for char in chars} for table in (_REGULAR, _BOLD)]
_ANY_OTHER = 1000  # a Chinese character, and more than nearly any letter


@functools.lru_cache(maxsize=4096)
def _thousandths(text: str, bold: bool) -> int:
    letters = (char for char in unicodedata.normalize("NFD", text) if not unicodedata.combining(char))
    return sum(_WIDTHS[bold].get(char, _ANY_OTHER) for char in letters)


def width(text: str, size: float, bold: bool = False) -> float:
    return _thousandths(text, bold) * size / 1000


def shortened(text: str, room: float, size: float, bold: bool = False) -> str:
    while width(text, size, bold) > room and len(text) > 1:
        text = text.removesuffix(ELLIPSIS)[:-1].rstrip() + ELLIPSIS
    return text
