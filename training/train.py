"""Train an adapter: `python -m training.train MODEL OUT.safetensors EXAMPLES.jsonl ... --minutes N`.

mix.yaml says what share of the tokens each set gets. The rate falls to 0 as the time runs out.
"""

import argparse
import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
import yaml
from safetensors.torch import load_file, save_file
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from judged.judges.local.contexts import Encode
from judged.judges.local.models import MODELS, download
from judged.judges.local.tokens import encoder
from judged.judges.local.windows import Layout, Window, relevancy_window
from training.network import Network
from training.rows import Row, read_rows

_ALLOWED = {"S": [0], "U": [1], "C": [2], "N": [3], "ok": [0, 3], "bad": [1, 2], "?": [0, 1, 2, 3]}
"""The verdicts that each label leaves open."""
_LEARNT = 0.04
"""A batch with less loss than this is not worth its backward pass."""
_WARM_UP = 8
_DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


@dataclass(frozen=True)
class Example:
    row: Row
    window: Window
    layout: Layout | None = None


def examples(row: Row, encode: Encode) -> list[Example]:
    question = row.get("question") or ""
    if "claims" not in row:
        if question.isascii() and random.random() < 0.25:  # as typed into a search box
            question = question.lower().rstrip("?")
        ids = relevancy_window(encode(row.get("earlier", "")), encode(question), encode(row["answer"])[:256])
        return [Example(row, Window(ids, [False] * len(ids), {}, ()))]
    layout = Layout([claim["text"] for claim in row["claims"]], question, row["contexts"], encode)
    windows = layout.windows(random.choice((320, 448)), random.choice((128, 192, 256)))
    return [Example(row, window, layout) for window in windows]


def stream(rows: list[Row], mix: dict[str, float], encode: Encode) -> Iterator[Example]:
    """Always from the set that is furthest behind its share, and no row again before all have been seen."""
    sets: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        if "good" in row:
            raise SystemExit(f"the set {row['set']} is for measuring: never train on it")
        sets[f"{row['set']}:{row.get('language', 'en')}".removesuffix(":en")].append(row)
    sets["packs:other"], sets["packs-relevancy:other"] = (
        [row for row in rows if row["set"] == name and row["language"] not in ("en", "fa")]
        for name in ("packs", "packs-relevancy")
    )
    if missing := [name for name in mix if not sets[name]]:
        print("left out, for want of rows:", *missing)
    left: dict[str, list[Row]] = defaultdict(list)
    tokens: Counter[str] = Counter()
    while True:
        name = min(mix.keys() - missing, key=lambda name: (tokens[name] / mix[name], name))
        left[name] = left[name] or random.sample(sets[name], len(sets[name]))
        for example in examples(left[name].pop(), encode):
            tokens[name] += len(example.window.ids)
            yield example


def batches(step: list[Example], tokens: int) -> Iterator[list[Example]]:
    batch: list[Example] = []
    for example in sorted(step, key=lambda example: len(example.window.ids)):
        if batch and (len(batch) + 1) * len(example.window.ids) > tokens:
            yield batch
            batch = []
        batch.append(example)
    yield batch


def batch_loss(network: Network, batch: list[Example]) -> torch.Tensor:
    ids = pad_sequence([torch.tensor(each.window.ids) for each in batch], batch_first=True)
    unseen = pad_sequence([torch.tensor(each.window.unseen) for each in batch], batch_first=True)
    states = network(ids.to(_DEVICE), unseen.to(_DEVICE))
    return sum(_loss(network, example, own) for example, own in zip(batch, states, strict=True))


def _loss(network: Network, example: Example, states: torch.Tensor) -> torch.Tensor:
    row, window = example.row, example.window
    if not example.layout:
        wanted = states.new_tensor([row["relevancy"], row["declines"]])
        return functional.binary_cross_entropy_with_logits(network.relevancy(states[0]), wanted)
    loss = states.new_zeros(())
    for number, place in window.claims.items():
        claim, words = row["claims"][number], example.layout.claims[number].words
        loss = loss - network.verdicts(states[place]).log_softmax(0)[_ALLOWED[claim["label"]]].logsumexp(0)
        if claim.get("faulty") is not None and words:
            marks = [any(a < end and start < b for a, b in claim["faulty"]) for start, end in words]
            logits = network.faulty_token(states[place][:-1])[:, 0]
            loss = loss + functional.binary_cross_entropy_with_logits(logits, states.new_tensor(marks))
    return loss / len(window.claims) ** 0.5


def train(network: Network, source: Iterator[Example], options: argparse.Namespace) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), fused=True)
    started, steps, tokens, recent = time.time(), 0, 0, 0.0
    while (progress := (time.time() - started) / 60 / options.minutes) < 1:
        steps += 1
        step = []
        while tokens < steps * options.step_tokens:
            step.append(next(source))
            tokens += len(step[-1].window.ids)
        for batch in batches(step, options.batch_tokens):
            loss = batch_loss(network, batch)
            recent += loss.item()
            if loss.item() > _LEARNT:
                (loss / 16).backward()
        optimiser.param_groups[0]["lr"] = options.rate * min(steps / _WARM_UP, 1, 1.5 * (1 - progress))
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        if steps % 20 == 0:
            print(f"{progress:.0%}: {tokens} tokens, loss {recent / 20:.2f} a step", flush=True)
            recent = 0
            _save(network, options.out)
    _save(network, options.out)
    print(f"{tokens} tokens in all")


def _save(network: Network, path: Path) -> None:
    save_file({name: weight.half().cpu() for name, weight in network.state_dict().items()}, path)


def main() -> None:
    models = {model.adapter: model for model in MODELS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=models)
    parser.add_argument("out", type=Path)
    parser.add_argument("examples", type=Path, nargs="+")
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument("--start", type=Path, help="an adapter to go on from")
    parser.add_argument("--mix", type=Path, default=Path(__file__).with_name("mix.yaml"))
    parser.add_argument("--rate", type=float, default=3e-4)
    parser.add_argument("--step-tokens", type=int, default=5000)
    parser.add_argument("--batch-tokens", type=int, default=500, help="as many as a step on a GPU")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    random.seed(options.seed)
    torch.manual_seed(options.seed)
    folder = download(models[options.model])
    network = Network(folder, torch.bfloat16, _DEVICE)
    if options.start:
        network.load_state_dict(load_file(options.start))
    mix = yaml.safe_load(options.mix.read_bytes())[options.model]
    train(network, stream(read_rows(options.examples), mix, encoder(folder)), options)


if __name__ == "__main__":
    main()
