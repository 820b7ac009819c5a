"""What a person at a terminal is shown and asked."""

import unicodedata
from collections.abc import Sequence

from moondog import State, checks
from moondog_agents.play import menus
from moondog_agents.play.menus import Entry
from moondog_agents.play.review.story import in_words, is_news
from moondog_agents.play.table import Table, verdict
from moondog_agents.specs import make

ADVISER = "mcts"
_COMMANDS = {
    "hint": f"ask what {ADVISER} would choose",
    "undo": "take back your last choice; the saved game will say so",
    "board": "see the board, the news and the choices again",
    "menu": "go back to the first menu of this decision",
    "goal": "read what you are playing for",
    "rules": "read the whole rules",
    "quit": "save the game and leave",
}
_WORDS = {word[:length]: word for word in _COMMANDS for length in (1, len(word))}
_WORDS |= {"exit": "quit", "back": "menu", "help": "help", "?": "help"}


def play(table: Table) -> None:
    """Until the game ends or the person quits."""
    (seat,) = table.people
    rivals = [f"Player {other} is {name}" for other, name in enumerate(table.names) if other != seat]
    print(checks.printable(f"You are Player {seat}. {', '.join(rivals)}."))
    print(f"{table.game.definition.goal}\nType help at any time.")
    while True:
        table.let_rivals_play()
        _show(table, seat)
        state = table.state
        if state.is_over:
            break
        if not _decide(table, seat):
            return
    print("\nScores: " + ", ".join(f"Player {other} has {score}" for other, score in enumerate(state.scores())))
    result = verdict(state.returns().tolist(), seat, table.game.definition.payoff)
    print(f"The game was cut off. {result}" if state.truncated else result)


def _show(table: Table, seat: int) -> None:
    """The news comes last, since a board is taller than most terminals."""
    board = table.state.to_text(seat)
    print(f"\n{board}\n")
    for event in table.news(seat):
        if is_news(event):
            print(("" if event.kind == "chosen" else "  ") + in_words(event, table.game.action_phrases))
    print(f"\n{board.splitlines()[0]}")


def _list(entries: Sequence[Entry]) -> None:
    for number, entry in enumerate(entries, start=1):
        line = f"{number:>3}. {entry.label}"
        if entry.entries:
            line += f" ({len(list(entry.actions()))} choices) ..."
        print(line)


def _decide(table: Table, seat: int) -> bool:
    """Asks until the position changes. Returns False if the person quits."""
    state = table.state
    whole = menus.menu(state)
    entries: Sequence[Entry] = whole
    _list(entries)
    while True:
        way_back = "" if entries is whole else "(m)enu, "
        typed = input(f"Choose 1 to {len(entries)}, or (h)int, (u)ndo, {way_back}help, (q)uit: ")
        answer = unicodedata.normalize("NFKC", typed).strip().rstrip(".)").lstrip("0").lower()
        by_number = {str(number): entry for number, entry in enumerate(entries, start=1)}
        if answer in by_number:
            entry = by_number[answer]
            if entry.action is not None:
                table.take(entry.action)
                return True
            entries = entry.entries
            _list(entries)
            continue
        match _WORDS.get(answer):
            case "quit":
                return False
            case "undo":
                last = table.last_step_of(seat)
                if last is not None:
                    table.take_back(last)
                    return True
                print("You have made no choice to take back.")
            case "board":
                return True
            case "menu":
                entries = whole
                _list(entries)
            case "hint":
                if entries is not whole:
                    entries = whole
                    _list(entries)
                print(_hint(state, whole))
            case "goal":
                print(table.game.definition.goal)
            case "rules":
                print(state.game.packs[state.pack].rules())
                _list(entries)
            case "help":
                print("Type a choice's number, or one of these words or its first letter.")
                print("\n".join(f"  {word:<6} {use}" for word, use in _COMMANDS.items()))
            case _:
                print(f"{checks.show(typed)} is not one of the choices. Type help to see what you can type.")


def _hint(state: State, entries: Sequence[Entry]) -> str:
    action = make(ADVISER, state.game).act(state)
    return (
        f"{ADVISER} would choose {', then '.join(map(str, menus.path_to(entries, action)))}: {state.describe(action)}"
    )
