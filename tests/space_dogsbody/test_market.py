"""The market variant. In format-1.toml the normal stock is 3 and the most is 6."""

import pytest

from tests.space_dogsbody.positions import RESOURCES, VENDORS, WILD, Dogsbody, position


def market(**others):
    return position(market=True, **others)


def test_each_vendor_opens_with_the_normal_stock():
    table = Dogsbody(market=True)
    assert {table.stock(resource, tile) for tile in VENDORS if tile not in WILD for resource in RESOURCES} == {3}
    table = market(on="a3", face_down=["Chop Shop"]).play("move north")
    assert [table.stock(resource) for resource in RESOURCES] == [3] * 5


@pytest.mark.parametrize(("stock", "price"), [(0, 6), (2, 4), (3, 3), (4, 2), (5, 1), (6, 1)])
def test_a_vendor_pays_more_for_what_is_scarce_and_never_less_than_a_dollar(stock, price):
    table = market(on="Mineral Wholesale", cargo=["starbon"], stock={"starbon": stock}).play("sell starbon")
    assert table.ship.cash == price


def test_selling_raises_that_vendors_stock_of_that_resource_tile_by_tile():
    table = market(on="Mineral Wholesale", cargo=["diamantium"] * 2).play("sell diamantium", "sell diamantium")
    assert table.ship.cash == 4 + 3
    assert (table.stock("diamantium"), table.stock("starbon"), table.stock("diamantium", "Trading Post")) == (5, 3, 3)


def test_stock_has_a_ceiling():
    assert market(on="Mineral Wholesale", cargo=["cubon"], stock={"cubon": 6}).play("sell cubon").stock("cubon") == 6


def test_buying_lowers_the_stock_and_raises_the_price():
    table = market(on="Trading Post", cash=10).play("buy cubon", "buy cubon")
    assert (table.ship.cash, table.stock("cubon")) == (10 - 3 - 4, 1)


def test_what_is_out_of_stock_cannot_be_bought():
    assert market(on="Trading Post", cash=30, stock={"cubon": 0}).offered("buy") == {"buy cylium", "buy isolene"}


def test_the_trading_post_buys_too_but_gives_no_merchant_step():
    table = market(on="Trading Post", cargo=["starbon"]).play("sell starbon")
    assert (table.ship.cash, table.reputation("merchant")) == (3, 0)


@pytest.mark.parametrize("stock", range(1, 7))
@pytest.mark.parametrize("resource", ["cubon", "isolene"])
def test_buying_and_selling_back_at_one_vendor_never_pays(resource, stock):
    there = {"on": "Trading Post", "cash": 20, "stock": {resource: stock}}
    assert market(**there).play(f"buy {resource}", f"sell {resource}").ship.cash < 20
    assert market(cargo=[resource], **there).play(f"sell {resource}", f"buy {resource}").ship.cash < 20


def test_tiles_spent_on_an_upgrade_join_the_stations_stock():
    table = market(on="Shipyard", cargo=["cubon"] * 2).play("install engineering bay")
    assert (table.stock("cubon"), table.stock("cylium"), table.ship.cash) == (5, 3, 0)


def test_a_station_charges_a_dollar_for_each_extra_tile_it_has_of_the_kinds_in_the_cost():
    glut = {"on": "Shipyard", "cargo": ["cylium", "cubon"], "stock": {"cylium": 1, "cubon": 5, "isolene": 6}}
    assert market(cash=2, **glut).play("install cargo bay").ship.cash == 0
    assert not market(cash=1, **glut).offered("install")


def test_stocks_drift_one_tile_towards_normal_each_round():
    table = market(on="Trading Post", stock={"cylium": 0, "cubon": 6}).play("end turn")
    assert [table.stock(resource) for resource in RESOURCES] == [0, 6, 3, 3, 3]
    table.play("end turn")
    assert [table.stock(resource) for resource in RESOURCES] == [1, 5, 3, 3, 3]


def test_only_face_up_vendors_drift():
    table = market(on="Dust Belt", lying=["cubon"], face_down=["Chop Shop"]).next_turn()
    assert (table.lying(), table.lying("Chop Shop")) == (["cubon"], [])


@pytest.mark.parametrize("vendor", VENDORS)
def test_stock_cannot_be_mined_or_looted(vendor):
    table = market(on=vendor)
    assert not table.offered("mine") | table.offered("loot")
