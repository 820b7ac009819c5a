"""Every test here runs for each version of each game, and for each player count if it asks for `players` or `game`."""

import pytest

from tests.support import games


@pytest.fixture(params=games.VERSIONS)
def name(request):
    return request.param


@pytest.fixture(params=games.PLAYER_COUNTS)
def players(request):
    return request.param


@pytest.fixture
def options(name, players):
    """For a game that is soon over."""
    return games.contract(name).SHORT | {"players": players}


@pytest.fixture
def game(name, options):
    return games.load(name, **options)


@pytest.fixture
def truncating(name, players):
    options = games.contract(name).TRUNCATING
    if options is None:
        pytest.skip("this game is never truncated")
    return options | {"players": players}
