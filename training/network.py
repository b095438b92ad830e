"""DeBERTa-v3 with a low-rank adapter and three heads, in torch. The checkpoint itself is never changed."""

import math
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from judged.judges.local.weights import HEADS, LAYERS, LINEARS, WIDTH, distance_rows

_RANK = 16
_HEAD_WIDTH = WIDTH // HEADS


class Network(nn.Module):
    """Its state is the adapter. `precision` is that of the checkpoint's weights and their products."""

    def __init__(self, folder: Path, precision: torch.dtype, device: str = "cpu") -> None:
        super().__init__()
        self.base = {
            name.removeprefix("deberta."): weight.to(precision)
            for name, weight in load_file(folder / "model.safetensors", device).items()
        }
        self.down, self.up = nn.ParameterDict(), nn.ParameterDict()
        for layer in range(LAYERS):
            for name in LINEARS:
                outputs, inputs = self.base[f"encoder.layer.{layer}.{name}.weight"].shape
                self.down[_key(layer, name)] = torch.randn(_RANK, inputs) / math.sqrt(inputs)
                self.up[_key(layer, name)] = torch.zeros(outputs, _RANK)
        self.unseen = nn.Parameter(torch.zeros(WIDTH))
        self.verdict = nn.Sequential(nn.Linear(2 * WIDTH, 256), nn.GELU(), nn.Linear(256, 4))
        self.faulty_token = nn.Linear(WIDTH, 1)
        self.relevancy = nn.Sequential(nn.Linear(WIDTH, 256), nn.GELU(), nn.Linear(256, 2))
        self.to(device)

    def forward(self, ids: Tensor, unseen: Tensor) -> Tensor:
        """The last layer's state of every token. Id 0 is padding."""
        batch, tokens = ids.shape
        words = self.base["embeddings.word_embeddings.weight"][ids]
        x = self._norm(
            (words + unseen[..., None] * self.unseen).flatten(0, 1).to(words), "embeddings.LayerNorm"
        )
        table = self._norm(self.base["encoder.rel_embeddings.weight"], "encoder.LayerNorm")
        rising = table[distance_rows(range(1 - tokens, tokens + 1))]
        falling = table[distance_rows(range(tokens - 1, -tokens - 1, -1))]
        hidden = ((ids == 0) * -1e4).to(x)[:, None]
        scale = (3 * _HEAD_WIDTH) ** -0.5
        for layer in range(LAYERS):
            query, key, value, mix, widen, narrow = (partial(self._linear, layer, name) for name in LINEARS)
            q, k, v = _heads(query(x) * scale), _heads(key(x)), _heads(value(x))
            forwards = _shifted(q @ _heads(key(falling)).mT, tokens)
            backwards = _shifted(k @ _heads(query(rising) * scale).mT, tokens)
            # Written out, since on a CPU torch's fused attention falls back to 32 bits when given a bias.
            q, k, v = (each.view(-1, tokens, _HEAD_WIDTH) for each in (q, k, v))
            scores = torch.baddbmm(forwards + backwards.mT.contiguous(), q, k.mT)
            if batch > 1:
                scores = (scores.view(HEADS, batch, tokens, tokens) + hidden).view_as(scores)
            attended = (scores.softmax(-1) @ v).view(HEADS, -1, _HEAD_WIDTH).transpose(0, 1).flatten(1)
            x = self._norm(x + mix(attended), f"encoder.layer.{layer}.attention.output.LayerNorm")
            x = self._norm(x + narrow(functional.gelu(widen(x))), f"encoder.layer.{layer}.output.LayerNorm")
        return x.view(batch, tokens, WIDTH).float()

    def verdicts(self, states: Tensor) -> Tensor:
        """Logits, from the mean and the maximum of one claim's states."""
        return self.verdict(torch.cat([states.mean(0), states.amax(0)]))

    def _linear(self, layer: int, name: str, x: Tensor) -> Tensor:
        """The same as a plain layer whose weight is the checkpoint's plus `up @ down`."""
        source, at = f"encoder.layer.{layer}.{name}", _key(layer, name)
        plain = functional.linear(x, self.base[f"{source}.weight"], self.base[f"{source}.bias"])
        return plain.addmm_(x @ self.down[at].to(x).T, self.up[at].to(x).T)

    def _norm(self, x: Tensor, name: str) -> Tensor:
        return functional.layer_norm(
            x, (WIDTH,), self.base[f"{name}.weight"], self.base[f"{name}.bias"], 1e-7
        )


def _key(layer: int, name: str) -> str:
    return f"{layer}/{name.replace('.', '/')}"


def _heads(x: Tensor) -> Tensor:
    return x.unflatten(-1, (HEADS, -1)).transpose(0, 1).contiguous()


def _shifted(scores: Tensor, tokens: int) -> Tensor:
    """From a score for each of 2 × tokens distances to one for each other token."""
    size = 2 * tokens**2
    return scores.as_strided((scores.numel() // size, tokens, tokens), (size, 2 * tokens - 1, 1), tokens - 1)
