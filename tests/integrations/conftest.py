import os
import secrets

import pytest

from tests.integrations import loopback

# Before Ray is imported, here or in any process that the tests start.
os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_AUTH_TOKEN=secrets.token_hex())


@pytest.fixture(scope="module")
def cluster():
    with loopback.started() as started:
        yield started
