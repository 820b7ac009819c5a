"""What the person is shown and asked."""

import unicodedata

from moondog import checks
from moondog.engine.state import State
from moondog_agents.player import make
from moondog_agents.terminal.table import Table

ADVISER = "mcts"
_WORDS = {word[:length]: word for word in ("board", "hint", "quit") for length in (1, len(word))} | {"exit": "quit"}


def play(table: Table) -> None:
    """Until the game ends or the person quits."""
    state = table.state
    rivals = [f"Player {seat} is {actor.name}" for seat, actor in enumerate(table.seated) if actor is not None]
    print(checks.printable(f"You are Player {table.seat}. {', '.join(rivals)}."))
    table.let_rivals_play()
    _show(table)
    while not state.is_over and (action := _ask(table)) is not None:
        table.take(action)
        table.let_rivals_play()
        _show(table)
    if state.is_over:
        print("\nScores: " + ", ".join(f"Player {seat} has {score}" for seat, score in enumerate(state.scores())))
        verdict = "You won." if state.returns()[table.seat] > 0 else "You lost." if state.returns().any() else "A tie."
        print("The game was cut off. " * state.truncated + verdict)


def _show(table: Table) -> None:
    """The news comes last, since a board is taller than most terminals."""
    board = table.state.to_text(table.seat)
    print(f"\n{board}\n")
    for event in table.news():
        print(("" if event.kind == "chosen" else "  ") + str(event.text(table.seat)))
    print(f"\n{board.splitlines()[0]}")
    for number, action in enumerate(table.state.legal_actions(), start=1):
        print(f"{number:>3}. {table.state.describe(action)}")


def _ask(table: Table) -> int | None:
    """None to quit."""
    legal = table.state.legal_actions()
    numbered = {str(number): action for number, action in enumerate(legal, start=1)}
    while True:
        typed = input(f"Choose 1 to {len(legal)}, or (h)int, (b)oard, (q)uit: ")
        answer = unicodedata.normalize("NFKC", typed).strip().rstrip(".)").lstrip("0").lower()
        if answer in numbered:
            return numbered[answer]
        match _WORDS.get(answer):
            case "quit":
                return None
            case "board":
                _show(table)
            case "hint":
                print(_hint(table.state))
            case _:
                print(f"{checks.show(typed)} is not one of the choices.")


def _hint(state: State) -> str:
    action = make(ADVISER, state.game).act(state)
    return f"{ADVISER} would choose {state.legal_actions().index(action) + 1}: {state.describe(action)}"
