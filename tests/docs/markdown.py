"""Markdown tables that say where their contents come from."""

ORIGINS = {"rules": "from the rules", "reported": "reported", "original": "ours"}


def source_of(entry, parent=None):
    """A pack's table without a `source` has that of the table around it."""
    return entry.get("source", (parent or {}).get("source", "original"))


def table(title, header, rows, sources):
    """`sources` is one source for the whole table, or one for each row."""
    rows = [list(row) for row in rows]
    origins = [ORIGINS[sources]] * len(rows) if isinstance(sources, str) else [ORIGINS[each] for each in sources]
    if len(set(origins)) == 1:
        caption = f"**{title}** ({origins[0]})"
    else:
        caption, header = f"**{title}**", [*header, "Source"]
        rows = [[*row, origin] for row, origin in zip(rows, origins, strict=True)]
    return "\n".join([caption, "", _line(header), "|" + "---|" * len(header), *map(_line, rows)])


def entry_table(title, header, rows, entries, parent=None):
    """A table with a row for each of a list of the pack's entries."""
    return table(title, header, rows, [source_of(entry, parent) for entry in entries])


def joined(values):
    return ", ".join(map(str, values))


def sentence(text):
    return text[:1].upper() + text[1:]


def _line(cells):
    return "| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |"
