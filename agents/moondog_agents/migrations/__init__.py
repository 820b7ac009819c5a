"""Brings what earlier releases stored up to today's format, so that the readers know only that one.

Each public function takes the parsed contents of one kind of file, and returns them as today's writer would have
stored them. Today's contents come back as they are. No function changes its arguments or the file. Damaged contents
raise KeyError, TypeError or ValueError, which the reader reports under the file's name.

Keys have been added without a new format number, so most migrations go by the keys that are missing. A figure that an
old file does not record, and that cannot be worked out, becomes None.

Old layouts are spelled out here and not imported, since they stay the same when the rest of the code changes.
"""

import functools
import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from moondog import Game, packs

if TYPE_CHECKING:
    from moondog_agents.networks.network import Network

Json = dict[str, Any]
Tensors = dict[str, NDArray[Any]]
Metadata = dict[str, str]  # of a safetensors file, in which each detail is JSON text

UNSAVED = "(in memory)"  # stands for the name of a file, among the hashes of an agent's weights

_MEAN_RETURN = ("mean_return", "mean_return_interval")
_TRAINER_SETTINGS = {"opponents", "teacher", "final_games"}  # some of the keys that every trainer has stored


def policy(tensors: Tensors, metadata: Metadata, observation_size: int) -> tuple[Tensors, Metadata]:
    """Gives a policy of format 1 or 2 an ONNX graph and a temperature, in place of its tensors and its own graph."""
    if int(metadata["format"]) > 2:
        return tensors, metadata
    graph, temperature = _to_onnx(*_steps_and_tensors(tensors, metadata), observation_size)
    kept = {name: text for name, text in metadata.items() if name != "graph"}
    return {"onnx": np.frombuffer(graph, np.uint8), "temperature": np.array(temperature)}, kept | {"format": "3"}


def policy_packs(metadata: Metadata, game: Game) -> Metadata:
    """Gives a policy's metadata its `training_packs`, from the options and settings that its trainer stored.

    This is apart from `policy` so that it can wait until they are asked for: it may generate thousands of packs.
    `game` is any game of the name and version that the file is for.
    """
    recorded = json.loads(metadata.get("training_packs", "null"))
    if isinstance(recorded, list) and all(isinstance(content_hash, str) for content_hash in recorded):
        return metadata
    return metadata | {"training_packs": json.dumps(sorted(_derived_packs(metadata, game)))}


def checkpoint(
    tensors: Tensors, metadata: Metadata, game: Game, load_network: Callable[[str], "Network"]
) -> tuple[Tensors, Metadata]:
    """Brings a checkpoint to format 3. `load_network` opens the network that the setting `init` names."""
    if int(metadata["format"]) == 1:
        tensors, metadata = _checkpoint_of_format_2(tensors, metadata, game, load_network)
    if int(metadata["format"]) == 2 and "inputs/columns" in tensors:  # its network is a built-in one
        tensors = _with_weighers(tensors) | {"inputs/takes_roots": np.array(False)}
    curve = [_curve_point(point) for point in json.loads(metadata["curve"])]
    return tensors, metadata | {"format": "3", "curve": json.dumps(curve)}


def _with_weighers(tensors: Tensors) -> Tensors:
    """Gives each pointer head a bilinear term of zeros, which changes no output.

    The optimizer knows weights by their order, so its running means then start afresh.
    """
    weighers: Tensors = {}
    for name, query in tensors.items():
        if name.endswith(".query.weight"):
            kind = name.removesuffix(".query.weight")
            features = tensors[f"{kind}.encoder.weight"].shape[1]
            weighers[f"{kind}.weigher.weight"] = np.zeros((features, query.shape[1]), np.float32)
            weighers[f"{kind}.weigher.bias"] = np.zeros(features, np.float32)
    if not weighers:
        return tensors
    return {name: tensor for name, tensor in tensors.items() if not name.startswith("optimizer.")} | weighers


def _checkpoint_of_format_2(
    tensors: Tensors, metadata: Metadata, game: Game, load_network: Callable[[str], "Network"]
) -> tuple[Tensors, Metadata]:
    """It gets its command, its sources, its restart and today's settings.

    The network that it began from becomes an ONNX graph, with its training packs.
    """
    metadata = {"command": json.dumps("train"), "sources": json.dumps(None), "restart": "[0, 0, 0]"} | metadata
    stored_settings = json.loads(metadata["settings"])
    changes = {
        "format": 2,
        "settings": settings(stored_settings),
        "sources": _without_unsaved_agents(json.loads(metadata["sources"])),
    }
    if "graph/json" in tensors:
        tensors = _with_onnx_origin(tensors, game, lambda: load_network(stored_settings["init"]))
    return tensors, metadata | {name: json.dumps(value) for name, value in changes.items()}


def settings(stored: Json) -> Json:
    """Gives the settings of `selfplay` their architecture, and the standard names of the heuristic's two aids.

    A penalty that was limited to some actions now covers them all.
    """
    if "share" not in stored or "architecture" in stored:  # the first is a setting of every run of `selfplay`
        return stored
    names = {"pull": "imitation_coef", "veto": "heuristic_penalty"}
    kept = {names.get(name, name): value for name, value in stored.items() if name != "vetoed"}
    return dict.fromkeys(names.values(), 0.0) | {"temperature": 1.0, "architecture": "mlp"} | kept


def training_result(data: Json) -> Json:
    """Gives the results of a training run their outright wins, margins, policy's hash and sources, all unknown.

    Their settings stay as they were, since they tell how the run was made.
    """
    unknown = dict.fromkeys(["weights", "training_packs", "variant_hashes", "agents"])
    curve = [_curve_point(point) for point in data["curve"]]
    standings = [_standing(standing) for standing in data["standings"]]
    return (
        unknown
        | {"stopped": False, "processes": 1, "ranked_by": "wins"}
        | data
        | {"curve": curve, "standings": standings}
    )


def exploit_result(data: Json) -> Json:
    """Gives the results of `exploit` their count of the target's fallbacks, their ranking and their mean payoffs."""
    responses = [dict.fromkeys(_MEAN_RETURN) | response for response in data["responses"]]
    added = {"target_fallbacks": 0, "ranked_by": "wins", "fair_share": 1 / data["options"]["players"]}
    return added | data | {"responses": responses}


def scorecard(data: Json) -> Json:
    """Gives a scorecard its list of the tracks that were left out, its ranking by wins, and its margins, unknown."""
    data = {"left_out": {}, "ranked_by": "wins", "payoff_range": None, "margins": {}} | data
    if not isinstance(data.get("tasks"), list):  # the reader says what is wrong with it
        return data
    unknown = dict.fromkeys(["mean_return", "returns", "margin", "margins"])
    return data | {"tasks": [unknown | task if isinstance(task, dict) else task for task in data["tasks"]]}


def journal(header: Json, units: list[Json], resuming_run: Json) -> tuple[Json, list[Json]]:
    """Gives a journal of games the hashes of its agents' weights, its count of earlier replays, and its fallbacks.

    Where the hashes are missing, the agents are known by their names alone, so they get those of `resuming_run`. So
    does a network without a file, whose hash was that of a graph in the old format.
    """
    header = {"weights": resuming_run.get("weights"), "earlier_replays": {}} | header
    if "unsaved" not in header:
        unsaved = resuming_run.get("unsaved", [])
        hashes = enumerate(header["weights"] or [])
        weights = [resuming_run["weights"][index] if index in unsaved else stored for index, stored in hashes]
        header = header | {"weights": weights, "unsaved": unsaved}
    units = [{"fallbacks": [0] * len(unit["decisions"])} | unit for unit in units]
    return header, units


def _curve_point(point: Json) -> Json:
    return point | {"standings": [_standing(standing) for standing in point["standings"]]}


def _standing(standing: Json) -> Json:
    return dict.fromkeys(["outright_win_rate", "outright_win_rate_interval", "mean_margin", *_MEAN_RETURN]) | standing


def _derived_packs(metadata: Metadata, game: Game) -> set[str]:
    """A pack file in a mixture or a variant is left out, since the metadata has its path but not its hash."""
    stored = json.loads(metadata.get("settings", "null"))
    if not isinstance(stored, dict) or not stored.keys() >= _TRAINER_SETTINGS:
        return set()  # no trainer wrote the file, so its header only tells what game was loaded when it was saved
    own_content = json.loads(metadata["options"])["content"]
    hashes = set()
    names = set()
    for variant in stored.get("variants") or [""]:
        content = _content_of(variant)
        if content is not None:
            names.update(packs.expand(content))
        elif packs.expand(own_content) != [own_content]:  # a mixture
            names.update(packs.expand(own_content))
        else:
            hashes.add(metadata["content_hash"])
    for name in names:
        if name == "standard" or name.startswith("generated:"):
            hashes.add(_content_hash(game.definition, name))
    return hashes


def _content_of(variant: str) -> str | None:
    content = None
    for option in variant.split(","):
        name, _, value = option.partition("=")
        if name.strip() == "content":
            content = value.strip()
    return content


@functools.cache
def _content_hash(definition: Any, pack: str) -> str:
    """It is cached, since generating a pack takes up to a few hundredths of a second."""
    return Game(definition, {"content": pack}).content_hash


def _to_onnx(steps: list[Any], tensors: Tensors, observation_size: int) -> tuple[bytes, float]:
    from moondog_agents.migrations import graphs  # onnx is slow to import

    return graphs.to_onnx(steps, tensors, observation_size)


def _steps_and_tensors(tensors: Tensors, metadata: Metadata) -> tuple[list[Any], Tensors]:
    """Returns the graph of a policy as format 2 has it.

    Format 1 holds ReLU layers over some columns of the observation. The last layer gives the logits and one value.
    """
    if int(metadata["format"]) == 2:
        return json.loads(metadata["graph"]), tensors
    renamed = {"constant.inputs": tensors["inputs"]}
    steps: list[list[Any]] = [["x", "index_select", ["%observations", 1, "%constant.inputs"], {}]]
    for depth in range(len(tensors) // 2):
        renamed[f"weight.{depth}"] = tensors[f"weights.{depth}"]
        renamed[f"weight.{depth}.bias"] = tensors[f"biases.{depth}"]
        if depth > 0:
            steps.append(["x", "relu", ["%x"], {}])
        steps.append(["x", "matmul", ["%x", f"%weight.{depth}"], {}])
        steps.append(["x", "add", ["%x", f"%weight.{depth}.bias"], {}])
    steps.append(["logits", "slice", ["%x", 1, 0, -1], {}])
    steps.append(["values", "select", ["%x", 1, -1], {}])
    steps.append(["output", "output", ["%logits", "%values"], {}])
    return steps, renamed


def _with_onnx_origin(tensors: Tensors, game: Game, load_origin: Callable[[], "Network"]) -> Tensors:
    names = sorted(name for name in tensors if name.startswith("origin/"))
    origin = {name.removeprefix("origin/"): tensors[name] for name in names}
    graph, _ = _to_onnx(json.loads(tensors["graph/json"].tobytes()), origin, game.observation_size)
    migrated = {name: tensor for name, tensor in tensors.items() if name not in (*names, "graph/json")}
    migrated["origin/onnx"] = np.frombuffer(graph, np.uint8)
    if "packs/json" not in tensors:
        migrated["packs/json"] = np.frombuffer(json.dumps(_inherited_packs(graph, load_origin)).encode(), np.uint8)
    return migrated


def _inherited_packs(graph: bytes, load_origin: Callable[[], "Network"]) -> list[str]:
    """Returns the training packs of the network that a run began from, if its file still has the same graph."""
    try:
        network = load_origin()
    except ValueError:
        return []
    return sorted(network.training_packs) if network.graph == graph else []


def _without_unsaved_agents(sources: Json | None) -> Json | None:
    """The hash of a network without a file was of its old graph, so it cannot be compared with today's."""
    if sources is None:
        return None
    return sources | {
        "agents": {spec: agent for spec, agent in sources["agents"].items() if UNSAVED not in agent["weights"]}
    }
