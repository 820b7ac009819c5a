"""Driving the table in headless Chromium."""

import contextlib
from urllib.parse import urlsplit

LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


@contextlib.contextmanager
def opened(browser, device):
    """Gives a tab. Afterwards, it must have asked only its own server, and met no error."""
    hosts, errors = set(), []
    with browser.new_context(**device) as context:
        context.set_default_timeout(300_000)  # a game may have to be compiled
        context.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("console", lambda message: errors.append(message.text))
        yield context.new_page()
    assert hosts - {None} == {"127.0.0.1"}
    assert not errors


def start(tab, address, seats):
    tab.goto(address)
    tab.select_option("#players", str(len(seats)))
    for seat, name in enumerate(seats):
        tab.select_option(f"#seat-{seat}", name)
    tab.click("#begin")


def waiting(tab):
    """Until the person must decide, or the game is over. Gives the revision, or None at the end."""
    desk = tab.wait_for_selector("#table:not([aria-busy]) #desk:is([data-turn=yours], [data-turn=over])")
    return desk.evaluate("(desk) => desk.dataset.turn === 'yours' ? desk.dataset.revision : null")
