import pytest

from tests.table.pages import LAPTOP, PHONE, opened


@pytest.fixture
def tab(browser):
    with opened(browser, LAPTOP) as page:
        yield page


@pytest.fixture
def phone(browser):
    with opened(browser, PHONE) as page:
        yield page
