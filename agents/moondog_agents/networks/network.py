"""`Network`: a trained policy and its values, as an ONNX graph."""

import copy
import functools
import hashlib
import json
import math
import numbers
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from moondog import Game, checks, load
from moondog.agents import PolicyAgent
from moondog.extras import needs_extra
from moondog.kit import MAX_PLAYERS
from moondog.storage import write_atomically
from moondog_agents import migrations
from moondog_agents.networks import samples, tensor_files
from moondog_agents.specs import shipped_policies

# Importing onnx takes half a second, so `graphs` waits until a network is made.
if TYPE_CHECKING:
    from moondog_agents.networks.graphs import Session

Floats = NDArray[np.float32]
VALUES = 2 * MAX_PLAYERS  # columns: the payoff of each seat, then the score margin that each has yet to gain
MARGIN_UNIT = 0.05  # what one point of that margin counts as in those columns

_TRAINING_PACKS = "training_packs"  # a key of a policy file's metadata
_GAME_PROPERTY = "moondog.game"  # these two are properties of an ONNX file
_PACKS_PROPERTY = "moondog.training_packs"
_ROW_TOLERANCE = 0.25  # a graph in int8 scales its numbers by those of the whole batch


class Network:
    """A policy and its values, which ONNX Runtime runs without torch. It is accepted wherever an agent is.

    It is made by `load`, `from_torch` and `from_onnx`.

    Attributes:
        game: The game that it was made for. It plays any options and pack of that version.
        predicts_margins: Whether `forward` gives the score margins too.
    """

    def __init__(
        self,
        game: Game,
        graph: bytes,
        temperature: float = 1.0,
        files: Mapping[str, str] | None = None,
        metadata: Mapping[str, str] | None = None,
    ) -> None:
        from moondog_agents.networks import graphs

        self.game = game
        self.graph = graph
        self.temperature = temperature
        self._files = files
        self._metadata = dict(metadata or {})  # as its file has it, so that saving it again loses nothing
        self._session = graphs.Session(graph)
        self._value_shape = _value_shape(self._session, game)
        self.predicts_margins = self._value_shape == (VALUES,)

    @property
    def seats(self) -> int:
        """How many seats it gives values for: all of the game's, or 1 for the viewer alone."""
        return self.game.players if math.prod(self._value_shape) >= self.game.players else 1

    def __call__(self, observations: Any) -> tuple[Floats, Floats]:
        """Returns logits [n, actions], which are not masked, and values [n, seats], counted from the viewer.

        Args:
            observations: Floats or bytes, [n, game.observation_size].

        Raises:
            ValueError: They have another shape or type.
        """
        given = np.asarray(observations)
        size = self.game.observation_size
        if given.ndim != 2 or given.shape[1] != size or given.dtype.kind not in "fu":
            raise ValueError(f"observations must be floats of shape [n, {size}], not {given.dtype} {list(given.shape)}")
        if given.dtype == np.uint8 and (scale := self.game.observation_scale) is not None:
            given = given * scale
        logits, values = self.forward(given.astype(np.float32, copy=False))
        return logits, values[:, None] if values.ndim == 1 else values[:, : self.seats]

    def forward(self, observations: Floats) -> tuple[Floats, Floats]:
        """Runs the network without checking the observations, and keeps every column of its values.

        Args:
            observations: float32, [n, game.observation_size].

        Returns:
            The logits [n, actions], and the values as the module gave them. Where it `predicts_margins` those are [n,
            8]: four payoffs, and then four margins in which a point counts as 0.05.
        """
        count = len(observations)
        logits, values = self._session(observations) if count else (np.empty(0), np.empty(0))
        # A module that squeezes its outputs drops the axis of a single row, so the shapes are set here.
        logits = logits.astype(np.float32, copy=False).reshape(count, self.game.num_actions)
        values = values.astype(np.float32, copy=False).reshape(count, *self._value_shape)
        return logits if self.temperature == 1 else logits / self.temperature, values

    @property
    def training_packs(self) -> frozenset[str]:
        """The content hash of every pack that a trainer has trained these weights on, in any stage.

        It is empty for a network from `from_torch`.
        """
        metadata = migrations.policy_packs(self._metadata, self.game)
        return frozenset(json.loads(metadata[_TRAINING_PACKS]))

    def was_trained_on(self, pack: Game) -> bool:
        """Returns whether a game's pack is among `training_packs`, under any name.

        Args:
            pack: A loaded game. If it has a mixture of packs, one of them is enough.

        Raises:
            ValueError: It is not a game.
        """
        if not isinstance(pack, Game):
            raise ValueError(f"pack must come from moondog.load, not be {checks.show(pack)}")
        return not self.training_packs.isdisjoint(game.content_hash for game in pack.packs)

    def with_training_packs(self, packs: Iterable[str]) -> Self:
        """Returns a copy that records other training packs, and none of the file's other metadata.

        Args:
            packs: Their content hashes.
        """
        return self._changed(_files=None, _metadata={_TRAINING_PACKS: json.dumps(sorted(packs))})

    def with_temperature(self, temperature: float) -> Self:
        """Returns a copy whose logits are divided by a temperature, in place of any that it had.

        Args:
            temperature: A positive number. Below 1, the policy takes its likeliest actions more often.

        Raises:
            ValueError: It is not such a number.
        """
        if not isinstance(temperature, numbers.Real) or not 0 < temperature < math.inf:
            raise ValueError(f"temperature must be a positive number, not {checks.show(temperature)}")
        return self._changed(temperature=float(temperature))

    @property
    def weight_hashes(self) -> Mapping[str, str]:
        """The SHA-256 of its file, by the file's name. Without a file, it is that of its graph and temperature."""
        return self._files or {migrations.UNSAVED: tensor_files.checksum(self._tensors(), {})}

    def as_agent(self, game: Game) -> "NetworkAgent":
        """Returns an agent that samples from its policy.

        Args:
            game: The network's game, with any options and pack.
        """
        return NetworkAgent(self._changed(game=game) if game.definition is self.game.definition else self)

    @classmethod
    def load(cls, spec: str | os.PathLike[str], game: Game | str) -> Self:
        """Reads a network. That runs no code from the file, and reads no other file.

        Args:
            spec: The path of a `.safetensors` or `.onnx` file, or "ppo" for the newest that comes with the game, or
                a version such as "ppo-v1".
            game: A loaded game, or its name.

        Raises:
            ValueError: The file is missing or damaged, or is for another game.
        """
        game = load(game)
        if not isinstance(spec, str | os.PathLike):
            raise ValueError(f"a network is loaded from 'ppo' or a path, not from {checks.show(spec)}")
        if isinstance(spec, str) and re.fullmatch(r"ppo(-v[0-9]+)?", spec):
            spec = _shipped_file(spec, game)
        if Path(spec).suffix.lower() == ".onnx":
            return cls.from_onnx(spec, game)
        # One reading gives the weights and their hash, since a run that is going on may replace the file.
        data = tensor_files.read(spec)
        tensors, metadata = tensor_files.parse(spec, data, "policy", game)
        try:
            tensors, metadata = migrations.policy(tensors, metadata, game.observation_size)
            network = cls(game, tensors["onnx"].tobytes(), files=_hash_of(spec, data), metadata=metadata)
            return network.with_temperature(tensors["temperature"].item())
        except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
            raise _no_network(spec, game, error) from None

    @classmethod
    def from_torch(cls, module: Any, game: Game | str) -> "Network":
        """Exports a copy of a torch module to ONNX, in evaluation mode and in float32.

        The export is checked against the module on positions from all stages of play, and on single rows.

        Args:
            module: It takes float observations [n, game.observation_size]. It returns logits [n, actions], and values:
                one for the viewer, or one for each seat, counted from the viewer.
            game: A loaded game, or its name.

        Raises:
            ValueError: The module returns anything else, torch cannot export it, or its export gives other numbers.
            ImportError: The `train` extra is missing.
        """
        with needs_extra("train", "exporting a torch module"):
            from moondog_agents.networks import exporting

        return exporting.export(module, load(game))

    @classmethod
    def from_onnx(cls, path: str | os.PathLike[str], game: Game | str) -> Self:
        """Reads an ONNX file from any framework. That runs no code from the file, and reads no other file.

        The graph is tried on positions from all stages of play, and on single rows.

        Args:
            path: A file that holds its own weights, and uses ONNX's standard operators. Its one input is float32
                observations [n, game.observation_size], for any n. Its two outputs are those of a module in
                `from_torch`, in that order.
            game: A loaded game, or its name.

        Raises:
            ValueError: The file is missing or damaged, or is not such a graph.
        """
        from moondog_agents.networks import graphs

        game = load(game)
        if not isinstance(path, str | os.PathLike):
            raise ValueError(f"an ONNX network is read from a path, not from {checks.show(path)}")
        graph = tensor_files.read(path)
        try:
            properties = graphs.properties(graphs.parse(graph))
            if properties.get(_GAME_PROPERTY, game.id) != game.id:
                raise ValueError(f"it is for {checks.show(properties[_GAME_PROPERTY])}")
            metadata = {_TRAINING_PACKS: json.dumps(properties.get(_PACKS_PROPERTY, "").split())}
            network = cls(game, graph, files=_hash_of(path, graph), metadata=metadata)
            network.check()
        except ValueError as error:
            raise _no_network(path, game, error) from None
        return network

    def check(self) -> None:
        """Raises ValueError unless it gives numbers at all stages of play, and much the same for a row on its own."""
        observations = samples.from_all_stages(self.game)
        rows = [0, len(observations) // 2, len(observations) - 1]
        try:
            together = self.forward(observations)
            one_by_one = [self.forward(observations[[row]]) for row in rows]
        except Exception as error:  # the runtime's errors have no class in common
            raise ValueError(f"it fails on positions of the game: {error}") from None
        logits, values = together
        if np.isnan(logits).any() or not np.isfinite(values).all():
            raise ValueError("it gives NaN or an infinite value for a position of the game")
        alone = map(np.concatenate, zip(*one_by_one, strict=True))
        for found, expected in zip(alone, together, strict=True):
            if not samples.are_close(found, expected[rows], _ROW_TOLERANCE):
                raise ValueError("a row's outputs depend on the other rows or on chance, as in training mode")

    def save(self, path: str | os.PathLike[str], details: Mapping[str, Any] | None = None) -> None:
        """Writes a `.safetensors` file. One network with the same details always gives the same bytes.

        Args:
            path: The file to write. It keeps the metadata of the one that the network was loaded from.
            details: Each is added to that metadata as JSON, except under the name "training_packs", which is the
                network's own.

        Raises:
            ValueError: The name ends in `.onnx`, which is for `to_onnx`.
            TypeError: A detail is not JSON data.
            OSError: The file cannot be written.
        """
        if Path(path).suffix.lower() == ".onnx":
            raise ValueError(f"save writes a .safetensors file; use to_onnx for {checks.printable(os.fspath(path))}")
        details = {**(details or {}), _TRAINING_PACKS: sorted(self.training_packs)}
        tensor_files.save(Path(path), "policy", self.game, self._tensors(), details, self._metadata)

    def to_onnx(self, path: str | os.PathLike[str]) -> None:
        """Writes one ONNX file, which any runtime can run. Its properties name the game and the training packs.

        Args:
            path: The file to write. Any temperature becomes a part of its graph.

        Raises:
            OSError: The file cannot be written.
        """
        from moondog_agents.networks import graphs

        model = graphs.parse(self.graph)
        if self.temperature != 1:
            graphs.divide_logits(model, self.temperature)
        packs = " ".join(sorted(self.training_packs))
        graphs.set_properties(model, {_GAME_PROPERTY: self.game.id, _PACKS_PROPERTY: packs})
        write_atomically(Path(path), model.SerializeToString())

    def _tensors(self) -> tensor_files.Tensors:
        return {"onnx": np.frombuffer(self.graph, np.uint8), "temperature": np.array(self.temperature)}

    def _changed(self, **attributes: Any) -> Self:
        """Returns a copy that shares the session, which is slow to make."""
        twin = copy.copy(self)
        vars(twin).update(attributes)
        return twin

    def __repr__(self) -> str:
        from moondog_agents.networks import graphs

        model = graphs.parse(self.graph)
        names = graphs.weight_names(model)
        weights = sum(math.prod(each.dims) for each in model.graph.initializer if each.name in names)
        return f"<Network of {weights:,} weights, for {self.game.id}>"


class NetworkAgent(PolicyAgent):
    """Plays a network's policy. It runs none of a user's code, so it needs no copy for each rotation of a deal."""

    name = "Network"
    isolates_games = True

    def __init__(self, network: Network, greedy: bool = False) -> None:
        super().__init__(network.game, functools.partial(_logits, network), greedy)
        self.network = network
        self.weight_hashes = network.weight_hashes


def check_shapes(logits: tuple[int, ...], values: tuple[int, ...], rows: int, game: Game) -> None:
    """Raises ValueError unless these are the shapes of a network's outputs for so many rows."""
    if logits != (rows, game.num_actions):
        raise ValueError(f"it gives logits of shape {list(logits)} for {rows} rows of {game.num_actions} actions")
    if len(values) not in (1, 2) or values[0] != rows or not math.prod(values):
        raise ValueError(f"it gives values of shape {list(values)} for {rows} rows")


def _value_shape(session: "Session", game: Game) -> tuple[int, ...]:
    """Tries a graph, and returns the shape of one row of its values."""
    shape = session.input_shape
    if shape and (len(shape) != 2 or isinstance(shape[0], int)):
        wanted = f"[n, {game.observation_size}] for any n"
        raise ValueError(f"its input has the shape {shape}, and not {wanted}; export it with a dynamic first axis")
    if shape and isinstance(shape[1], int) and shape[1] != game.observation_size:
        raise ValueError(f"it takes {shape[1]} features, and an observation has {game.observation_size}")
    rows = 3
    try:
        logits, values = map(np.shape, session(np.zeros((rows, game.observation_size), np.float32)))
    except Exception as error:  # the runtime's errors have no class in common
        raise ValueError(f"it fails on {rows} rows of zeros: {error}") from None
    check_shapes(logits, values, rows, game)
    return values[1:]


def _shipped_file(name: str, game: Game) -> Path:
    files = {f"ppo-v{version}": path for version, path in shipped_policies(game).items()}
    if not files:
        raise ValueError(f"no trained policy comes with {game.id}; `moondog selfplay` makes one")
    if name == "ppo":
        return list(files.values())[-1]
    if name not in files:
        raise ValueError(f"{game.id} has {' and '.join(files)}, and not {name}")
    return files[name]


def _hash_of(path: str | os.PathLike[str], data: bytes) -> dict[str, str]:
    return {Path(path).name: hashlib.sha256(data).hexdigest()}


def _no_network(path: str | os.PathLike[str], game: Game, error: Exception) -> ValueError:
    return ValueError(checks.printable(f"{os.fspath(path)} does not hold a network for {game.id}: {error}"))


def _logits(network: Network, observations: Floats, masks: NDArray[np.bool_]) -> Floats:
    return network.forward(observations)[0]
