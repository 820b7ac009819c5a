"""Random legal play in other libraries. They play other games, so a step is not the same work."""

import random

from benchmarks.sampling import Subject, timed


def yardstick() -> Subject:
    """OpenSpiel's backgammon, stepped from Python with an observation for each decision."""
    import pyspiel
    from open_spiel.python.observation import make_observation

    game, generator = pyspiel.load_game("backgammon"), random.Random(0)
    observer = make_observation(game)

    def play() -> tuple[int, int]:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            if state.is_chance_node():
                outcomes, chances = zip(*state.chance_outcomes(), strict=True)
                state.apply_action(generator.choices(outcomes, chances)[0])
            else:
                observer.set_from(state, state.current_player())
                legal = state.legal_actions()
                steps += len(legal) > 1
                state.apply_action(legal[int(generator.random() * len(legal))])
        return steps, 1

    sizes = game.observation_tensor_size(), game.num_distinct_actions()
    return Subject("OpenSpiel", "backgammon", "from Python", *sizes, timed(play))
