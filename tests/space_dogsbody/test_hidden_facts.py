from collections import Counter

import pytest

from tests.space_dogsbody.positions import WILD, Dogsbody, position, random_play


def all_seen_by(state, seat):
    descriptions = [state.describe(action) for action in state.legal_actions()]
    return state.observe(seat).tolist(), state.to_dict(seat), state.to_text(seat), descriptions


def disturb(table, seat):
    """A copy of the position with every fact hidden from the seat changed, without the help of determinize."""
    twin = table.state.clone()
    record = twin._record
    face_down = [place for place in range(25) if not record.face_up >> place & 1]
    tiles = [record.tile_at[place] for place in face_down]
    for place, tile in zip(face_down, tiles[1:] + tiles[:1], strict=True):
        record.tile_at[place], record.space_of[tile] = tile, place
    record.deck[: record.deck_size] = record.deck[: record.deck_size][::-1]
    record.seed += 1
    record.chance.key ^= 1
    for other in range(record.players):
        if other != seat and record.ships[other].deposits:
            record.ships[other].bank += 40
            record.scores[other] += 40
    return twin


@pytest.mark.parametrize(("seed", "players", "market"), [(5, 2, False), (2, 3, True), (3, 4, False)])
def test_hidden_facts_show_in_no_view_and_leave_no_trace_in_a_determinized_copy(seed, players, market):
    secret_accounts = 0
    for number, table in enumerate(random_play(seed, 600, players=players, market=market)):
        if number % 5 == 0:
            seat = number // 5 % players
            twin = disturb(table, seat)
            assert all_seen_by(twin, seat) == all_seen_by(table.state, seat)
            guess = table.state.determinize(seat, 7)
            assert bytes(twin.determinize(seat, 7)._record) == bytes(guess._record)
            assert all_seen_by(guess, seat) == all_seen_by(table.state, seat)
            secret_accounts += twin.scores().tolist() != table.state.scores().tolist()
    assert secret_accounts > 0


def test_events_name_no_face_down_tile_and_no_card_in_the_deck():
    checked = 0
    for table in random_play(4, 1500, players=3):
        record = table.record
        secrets = {table.names["tile"][record.tile_at[place]] for place in range(25) if not record.face_up >> place & 1}
        if not any(event.kind == "deck_reshuffled" for event in table.events):
            secrets |= {table.names["card"][card] for card in record.deck[: record.deck_size]}
        for event in table.events:
            assert not secrets & set(event.values.values()), event
            checked += "tile" in event.values or "card" in event.values
    assert checked > 500


def test_rivals_hear_of_a_deposit_but_not_of_the_amounts():
    events = position(cash=17, bank=6).play("deposit").events
    heard = [event.text(1) for event in events if event.visible_to(1)]
    assert heard == ["Player 0 chooses: deposit", "Player 0 makes a deposit"]
    assert events[-1].text(0) == "Player 0 banks $17 and now has $23 there"


def test_rivals_know_the_last_revealed_balance_and_the_number_of_deposits_since():
    table = position(cash=4, bank=6, upgrades=["Advertising Space"]).play("end turn", "reveal bank", "end turn")
    table.play("deposit").next_turn().play("deposit")
    seen = table.state.to_dict(1)["ships"][0]
    assert (seen["bank"], seen["known_bank"], seen["deposits_since"]) == (None, 6, 2)
    assert table.state.to_dict(0)["ships"][0]["bank"] == 12


def test_banked_starting_cash_is_public():
    table = Dogsbody().play("bank starting cash")
    assert table.state.to_dict(0)["ships"][1]["bank"] == 2
    assert {table.state.determinize(0, seed).scores()[1] for seed in range(10)} == {2}


def test_every_balance_is_public_once_the_game_is_over():
    table = position(bank=40, rivals=[{"bank": 33}]).play("end turn", "reveal bank")
    assert table.state.to_dict(0)["ships"][1]["bank"] == 33


def test_where_an_undiscovered_destination_lies_is_hidden():
    table = position(on="e3", missions=["Telescope Mirror"], face_down=WILD)
    assert table.state.to_dict(0)["ships"][0]["missions"][0]["to_space"] is None
    assert table.play("move north").state.to_dict(0)["ships"][0]["missions"][0]["to_space"] == "e4"


def test_determinize_draws_each_unrevealed_deposit_evenly_from_1_to_20_dollars():
    table = position(bank=33, rivals=[{"bank": 99, "known_bank": 6}, {"bank": 99, "deposits": 2}])
    scores = [table.state.determinize(0, seed).scores().tolist() for seed in range(4000)]
    own, one, two = (Counter(column) for column in zip(*scores, strict=True))
    assert set(own) == {33}
    assert dict(one) == pytest.approx(dict.fromkeys(range(7, 27), 200), abs=60)
    assert (min(two), max(two)) == (2, 40)
    assert two[21] > 3 * two[4]


def test_determinize_shuffles_the_face_down_tiles_and_the_deck():
    cards = ["Welder", "Auditor", "Mail Sack"]
    table = position(face_down=WILD[:3], deck=cards)
    guesses = [table.state.determinize(0, seed).to_dict() for seed in range(60)]
    layouts = {tuple(place["tile"] for place in guess["spaces"][15:18]) for guess in guesses}
    decks = {tuple(guess["deck"]) for guess in guesses}
    assert [sorted(layout) for layout in layouts] == [sorted(WILD[:3])] * 6
    assert [sorted(deck) for deck in decks] == [sorted(cards)] * 6


def test_determinize_redraws_the_dice():
    table = position(raiders=["c1"], cash=10, next_roll=1)
    leave, cash = table.game.action_names.index("leave"), set()
    for seed in range(40):
        guess = table.state.determinize(0, seed)
        guess.step(leave)
        cash.add(guess.scores()[0])
    assert cash == {9, 10}
