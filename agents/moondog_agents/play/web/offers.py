"""What the start page offers. A request can only pick from it: no spec or path is ever taken from one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from moondog import BatchAgent, Game, checks, definition, game_ids, load
from moondog.agents import resolve
from moondog.packs import TEST_SEEDS
from moondog_agents.play.review.story import first_seat
from moondog_agents.play.table import HUMAN
from moondog_agents.specs import heuristic_of, shipped_policies


@dataclass(frozen=True)
class Offers:
    games: Mapping[str, Game]
    """By id, with the command line's options."""
    own: Sequence[str]
    """The specs that the command line named."""

    def rivals(self, game: Game) -> dict[str, str]:
        """The spec of each agent that can play this game, by its name."""
        trained = bool(shipped_policies(game))
        found = {}
        shipped = ["heuristic"] * bool(heuristic_of(game)) + ["ppo", "guided"] * trained + ["mcts", "random"]
        for spec in [*self.own, *shipped]:
            try:
                found[resolve(spec, game).name] = spec
            except ValueError:  # such as a policy for another game
                continue
        return found

    def seat(self, game: Game, names: object) -> list[BatchAgent | None]:
        if not isinstance(names, list) or len(names) != game.players or HUMAN not in names:
            raise ValueError(f"a game of {game.players} players needs someone in each seat, and at least one person")
        # A saved game goes on against the versions that it began with, though the start page offers only the newest.
        earlier = [f"ppo-v{version}" for version in shipped_policies(game)]
        if earlier and game.version:
            earlier.append("guided-v1")
        rivals = {name: name for name in earlier} | self.rivals(game)
        for name in names:
            if not isinstance(name, str) or name not in (HUMAN, *rivals):
                raise ValueError(
                    f"the rival {checks.show(name)} is not on offer; name it after moondog serve --against"
                )
        return [None if name == HUMAN else resolve(rivals[name], game) for name in names]

    def game(self, id: object, players: int, given: object, pack: object) -> Game:
        """`given` has the game's own options as a form gives them. `pack` is the seed of a generated one, or None."""
        default = self.games[checks.one_of("game", id, self.games)]
        changes = dict[str, Any](players=players)
        known = {option.name: option for option in default.definition.options}
        if not isinstance(given, dict):
            raise ValueError(f"options must be given by name, not as {checks.show(given)}")
        for name, value in given.items():
            read = known[checks.one_of("option", name, known)].from_text
            try:
                changes[name] = read(value) if read and isinstance(value, str) else value
            except ValueError:
                raise ValueError(f"{name} cannot be {checks.show(value)}") from None
        if pack is None:
            return default.with_options(**changes)
        content = f"generated:{checks.integer('the seed of a pack', pack, 0, TEST_SEEDS[-1])}"
        return default.with_options(**changes, content=content)

    def to_data(self) -> list[dict[str, Any]]:
        return [
            {
                "id": id,
                "title": f"{game.definition.title}, version {game.version}",
                "goal": game.definition.goal,
                "first_seat": first_seat(game),
                "counts": sorted(game.definition.players),
                "players": game.players,
                "generated": game.definition.vary_pack is not None,
                "rivals": list(self.rivals(game)),
                "options": [
                    {"name": each.name, "help": each.help, "value": _as_typed(game.options[each.name])}
                    for each in game.definition.options
                ],
            }
            for id, game in self.games.items()
        ]


def _as_typed(value: Any) -> Any:
    return (
        ",".join(map(_as_typed, value)) if isinstance(value, list) else value if isinstance(value, bool) else str(value)
    )


def offered(name: str | None, options: Mapping[str, Any], specs: Sequence[str]) -> Offers:
    """Without a game's name, every game is offered, the newest versions first."""
    if name is None and options:
        raise ValueError("name the game that these options are for")
    names = [name] if name is not None else sorted(game_ids(), key=lambda id: -definition(id).version)
    games = [load(each, **options) for each in names]
    for spec in specs:
        refusals = []
        for game in games:
            try:
                resolve(spec, game)
                break
            except ValueError as error:
                refusals.append(error)
        else:
            raise refusals[0]
    return Offers({game.id: game for game in games}, specs)
