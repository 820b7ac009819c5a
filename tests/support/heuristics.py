"""What the tests of every game's heuristic share."""

from moondog_agents import make


def agents(*styles):
    return [f"heuristic:{style}" for style in styles]


def states_of(game, record):
    state = game.new_state(record.seed)
    for action in record.actions:
        yield state
        state.step(action)


def choice(table):
    return table.game.action_names[make("heuristic", table.game).act(table.state)]
