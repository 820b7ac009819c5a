"""Torch modules of the kinds that users write."""

import torch
from torch import nn

from tests.support.games import load

GAME = load("space_dogsbody-v1", players=3)
SIZE, ACTIONS = GAME.observation_size, GAME.num_actions


class TwoHeads(nn.Module):
    def __init__(self, seats=4, trunk=None):
        super().__init__()
        self.trunk = trunk or nn.Sequential(nn.Linear(SIZE, 8), nn.Tanh(), nn.Dropout())
        self.actor, self.critic = nn.Linear(8, ACTIONS), nn.Linear(8, seats)

    def forward(self, observations):
        features = self.trunk(observations)
        return self.actor(features), self.critic(features).squeeze(1)


class Wrapped(nn.Module):
    def __init__(self, function, seats=4):
        super().__init__()
        self.inner, self.function = TwoHeads(seats), function

    def forward(self, x):
        return self.function(*self.inner(x))


class Everything(nn.Module):
    """Attention over the rivals' ships, and every other operation that a policy of format 2 could have."""

    def __init__(self):
        super().__init__()
        activations = nn.ReLU(inplace=True), nn.LeakyReLU(0.2), nn.SiLU(), nn.GELU(), nn.GELU("tanh"), nn.Sigmoid()
        self.ship = nn.Sequential(nn.Linear(GAME.observation_shapes["rivals"][1], 6), nn.LayerNorm(6), nn.RMSNorm(6))
        self.activations, self.token = nn.ModuleList(activations), nn.Parameter(torch.randn(1, 1, 6))
        self.register_buffer("some", torch.tensor([3, 50, 7]))
        self.register_buffer("kept", torch.tensor([True, False, True]))
        self.head = nn.Linear(6 * 6 + 24 + 3 + 6, ACTIONS + 1, bias=False)

    def forward(self, x):
        ships = self.ship(x[:, GAME.observation_layout["rivals"]].unflatten(1, (3, -1)))
        ships = torch.cat([self.token.expand(x.shape[0], -1, -1), ships], 1)
        ships = ships - torch.softmax(ships @ ships.transpose(1, 2) / 2, -1) @ ships
        ships = ships.flatten(0, 1).reshape(2 * x.shape[0], 12).unflatten(0, (x.shape[0], 2)).view(-1, 4, 6)
        pooled = torch.stack([ships.mean(1), -ships.sum(1), ships.amax(1)], 2).permute(0, -1, 1)
        parts = [each(pooled[:, index % 3 - 1] * 2) for index, each in enumerate(self.activations)]
        parts += [ships.flatten(1), x.index_select(1, self.some) * self.kept]
        parts.append(ships[:, ::2].mean(1, keepdim=True).squeeze(1).squeeze(-1))
        outputs = self.head(torch.tanh(torch.cat(parts, 1)) + 1).unsqueeze(1).contiguous().view(x.size(0), -1)
        return outputs[:, :-1].clone(), outputs[:, -1:].squeeze()


class Researchers(nn.Module):
    """A transformer over entities, with each layer and idiom that a researcher may reach for."""

    def __init__(self):
        super().__init__()
        self.register_buffer("ships", torch.tensor(GAME.entities["ships"].features))
        self.encoder, self.embedding = nn.Linear(self.ships.shape[1], 8), nn.Embedding(41, 8)
        self.convolution = nn.Sequential(nn.Conv1d(8, 8, 3, padding=1), nn.BatchNorm1d(8))
        self.transformer = nn.TransformerEncoderLayer(8, 2, 16, batch_first=True)
        self.attention, self.cell = nn.MultiheadAttention(8, 2, batch_first=True), nn.GRUCell(8, 8)
        self.actor, self.critic = nn.Linear(8, ACTIONS), nn.Linear(8, 4)
        self.convolution[1].running_var.uniform_(0.5, 2)

    def forward(self, x):
        ships = x[:, self.ships]
        tokens = self.encoder(ships) + self.embedding((40 * ships[..., 0]).round().long())
        tokens = self.transformer(self.convolution(tokens.mT).mT)
        tokens = tokens + self.attention(tokens, tokens, tokens)[0]
        gate, rest = torch.bmm(torch.einsum("nid,njd->nij", tokens, tokens).softmax(-1), tokens).chunk(2, 1)
        features = self.cell((1 - gate.sigmoid()).mean(1), rest.amax(1))
        return self.actor(features), self.critic(features)
