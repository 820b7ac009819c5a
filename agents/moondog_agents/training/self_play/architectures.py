"""The two built-in networks. Both take observations, and give logits and the eight columns of values."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from moondog import Entities, Game
from moondog_agents.networks.network import VALUES
from moondog_agents.payoffs import payoff_unit
from moondog_agents.training.inputs import Inputs

_ALIGNMENT = 8  # a GPU's fastest products need widths that are multiples of this
_SMALL = 0.01  # the scale of the last layers at the start, which makes the first policy nearly uniform
_FEW_ENTITIES = 6
_WIDTH_OF_FEW = 24  # the width of each entity of a kind that has so few
_WIDTH_OF_MANY = 8
_NEARLY_ZERO = 1e-6  # the square root of 0 itself takes an Intel CPU six times as long


class Block(nn.Module):
    """A residual block with a gated linear unit (Shazeer, 2020).

    The gate lets one feature multiply another, as in "the way to a delivery, if it is ready".
    """

    def __init__(self, width: int, inner_width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width, elementwise_affine=False)
        self.gate = nn.Linear(width, inner_width)
        self.up = nn.Linear(width, inner_width)
        self.down = nn.Linear(inner_width, width, bias=False)

    def forward(self, hidden: Tensor) -> Any:
        normalised = self.norm(hidden)
        return hidden + self.down(torch.relu(self.gate(normalised)) * self.up(normalised))


class MLP(nn.Module):
    """A residual MLP on standardised observations. One last layer gives the logits and both value heads.

    `layers` has the network's width, and then the inner width of each block.
    """

    centre: Tensor
    gain: Tensor

    def __init__(self, game: Game, inputs: Inputs, layers: Sequence[int]) -> None:
        super().__init__()
        width, *inner_widths = layers
        outputs = game.num_actions + VALUES
        self.num_actions = game.num_actions
        self.takes_roots = inputs.takes_roots
        self.payoff_unit = payoff_unit(game)
        self.register_buffer("centre", torch.tensor(inputs.centre))
        self.register_buffer("gain", torch.tensor(inputs.gain))
        self.entry = nn.Linear(game.observation_size, width)
        self.blocks = nn.Sequential(*(Block(width, inner_width) for inner_width in inner_widths))
        self.norm = nn.LayerNorm(width, elementwise_affine=False)
        self.head = nn.Linear(width, outputs + _padding(outputs))
        nn.init.normal_(self.head.weight, std=_SMALL / width**0.5)
        nn.init.zeros_(self.head.bias)

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        return self.logits_and_values(self.trunk(self.embed(self.features(observations))))

    def features(self, observations: Tensor) -> Tensor:
        return (observations + _NEARLY_ZERO).sqrt_() if self.takes_roots else observations

    def embed(self, features: Tensor) -> Tensor:
        # This is `entry((features - centre) * gain)`, with the work done on the weights, which are fewer.
        weight = self.entry.weight * self.gain
        bias = self.entry.bias - weight @ self.centre
        if features.is_cuda:
            padding = (0, _padding(len(self.gain)))
            features = nn.functional.pad(features, padding)
            weight = nn.functional.pad(weight, padding)
        return nn.functional.linear(features, weight, bias)

    def trunk(self, hidden: Tensor) -> Tensor:
        return torch.relu(self.norm(self.blocks(hidden)))

    def logits_and_values(self, context: Tensor) -> tuple[Tensor, Tensor]:
        outputs = self.head(context)
        values = outputs[:, self.num_actions : self.num_actions + VALUES]
        return outputs[:, : self.num_actions], self.payoff_unit * values


class EntityNetwork(MLP):
    """The MLP, with an encoder that all entities of a kind share, and a pointer head (Vinyals and others, 2015).

    Each entity is encoded from its own features, and hears once from those that it is linked to. The mean of each kind
    joins the MLP's input. A pointer head scores each entity in the context of the whole position, and those scores are
    added to the logits of its actions. So what is learned of one slot or offer holds for them all.

    A score has a bilinear term too: the context gives each feature a weight, and the entity gets their weighted sum.
    That is how a player values an offer at today's prices, or a direction by the places that it leads to.

    Tensors of entities are [count, width, n]. With the rows last, every step is a product of large matrices.
    """

    places: Tensor

    def __init__(self, game: Game, inputs: Inputs, layers: Sequence[int]) -> None:
        super().__init__(game, inputs, layers)
        entities = game.entities
        self.names = list(entities)
        self.kinds = nn.ModuleList(_Kind(kind, entities, inputs, layers[0]) for kind in entities.values())
        self.summary = nn.Linear(sum(map(_width, entities.values())), layers[0], bias=False)
        # Each action's place among the pointer heads' scores. The last is a 0, for those that are aimed at nothing.
        aimed = np.concatenate([kind.actions.ravel() for kind in entities.values()])
        places = np.full(game.num_actions, len(aimed))
        places[aimed] = np.arange(len(aimed))
        self.register_buffer("places", torch.tensor(places))

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        kinds: list[Any] = list(self.kinds)
        features = self.features(observations)
        by_feature = features.T.contiguous()
        own_features = [kind.pick(by_feature) for kind in kinds]
        alone = {name: kind.encode(own) for name, kind, own in zip(self.names, kinds, own_features, strict=True)}
        encoded = [kind.listen(alone[name], alone) for name, kind in zip(self.names, kinds, strict=True)]
        means = torch.cat([each.mean(0) for each in encoded])
        context = self.trunk(self.embed(features) + self.summary(means.T))
        logits, values = self.logits_and_values(context)
        by_kind = zip(kinds, own_features, encoded, strict=True)
        scores = [kind.point(own, each, context) for kind, own, each in by_kind if kind.has_actions]
        scores.append(0 * means[:1])
        return logits + torch.cat(scores).index_select(0, self.places).T, values


class _Kind(nn.Module):
    """The weights that the entities of one kind share."""

    features: Tensor
    centre: Tensor
    gain: Tensor

    def __init__(self, kind: Entities, all_kinds: Mapping[str, Entities], inputs: Inputs, context_width: int) -> None:
        super().__init__()
        width = _width(kind)
        self.shape = kind.features.shape
        self.register_buffer("features", torch.tensor(kind.features.ravel()))
        # A fact is scaled alike for every entity, or their weights could not be shared.
        self.register_buffer("centre", torch.tensor(inputs.centre[kind.features].mean(0)))
        self.register_buffer("gain", torch.tensor(3 * inputs.gain[kind.features].min(0)))
        self.encoder = nn.Linear(kind.features.shape[1], width, bias=False)
        self.identities = nn.Parameter(torch.zeros(len(kind), width, 1))
        self.linked_names = list(kind.links)
        self.links = nn.ModuleList(_Link(each, _width(all_kinds[name]), width) for name, each in kind.links.items())
        self.has_actions = kind.actions.size > 0
        if self.has_actions:
            self.query = nn.Linear(context_width, width)
            self.pointer = nn.Linear(width, kind.actions.shape[1], bias=False)
            nn.init.normal_(self.pointer.weight, std=_SMALL / width**0.5)
            self.weigher = nn.Linear(context_width, kind.features.shape[1])
            nn.init.normal_(self.weigher.weight, std=_SMALL / context_width**0.5)
            nn.init.zeros_(self.weigher.bias)

    def pick(self, by_feature: Tensor) -> Tensor:
        """Returns its entities' features [count, k, n], out of all features [size, n]."""
        picked: Tensor = by_feature.index_select(0, self.features).unflatten(0, self.shape)
        return picked

    def encode(self, features: Tensor) -> Tensor:
        weight = self.encoder.weight * self.gain
        bias = self.identities - weight @ self.centre[:, None]
        return torch.baddbmm(bias, weight.expand(self.shape[0], -1, -1), features).relu_()

    def listen(self, encoded: Tensor, all_encoded: Mapping[str, Tensor]) -> Tensor:
        for name, link in zip(self.linked_names, self.links, strict=True):
            encoded = encoded + link(all_encoded[name])
        return encoded

    def point(self, features: Tensor, encoded: Tensor, context: Tensor) -> Any:
        """Returns a score for each of the kind's actions, [count * j, n]."""
        query = torch.addmm(self.query.bias[:, None], self.query.weight, context.T)
        hidden = (encoded + query).relu_()
        scores = torch.bmm(self.pointer.weight.expand(self.shape[0], -1, -1), hidden)
        weights = torch.addmm(self.weigher.bias[:, None], self.weigher.weight, context.T) * self.gain[:, None]
        return (scores + (features * weights).sum(1, keepdim=True)).flatten(0, 1)


class _Link(nn.Module):
    """Gives each entity a linear function of the sum of those that it is linked to."""

    adjacency: Tensor

    def __init__(self, is_linked: Any, their_width: int, width: int) -> None:
        super().__init__()
        most_links = max(1, is_linked.sum(1).max())
        self.register_buffer("adjacency", torch.tensor(is_linked / most_links**0.5, dtype=torch.float32))
        self.message = nn.Linear(their_width, width, bias=False)

    def forward(self, theirs: Tensor) -> Any:
        messages = torch.bmm(self.message.weight.expand(len(theirs), -1, -1), theirs)
        return (self.adjacency @ messages.flatten(1)).unflatten(1, messages.shape[1:])


def build(architecture: str, game: Game, inputs: Inputs, layers: Sequence[int]) -> MLP:
    """In a game that declares no entities, the two architectures are the same."""
    return (EntityNetwork if architecture == "entity" and game.entities else MLP)(game, inputs, layers)


def _width(kind: Entities) -> int:
    return _WIDTH_OF_FEW if len(kind) <= _FEW_ENTITIES else _WIDTH_OF_MANY


def _padding(width: int) -> int:
    return -width % _ALIGNMENT
