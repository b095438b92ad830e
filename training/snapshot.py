"""Store what the judge gives on a few answers: `python -m training.snapshot [--torch]`.

The snapshot is part of the metric's version, and a test holds the judge to it. With --torch the outputs
of the network in 32 bits are stored too, which a test holds the 8-bit graph to.
"""

import json
import sys
from pathlib import Path

import yaml

import judged
from judged.judges.local.identity import SNAPSHOT
from judged.judges.local.models import MODELS, download
from judged.judges.local.tokens import encoder
from judged.judges.local.windows import Layout, relevancy_window
from judged.text.claims import claim_spans
from training.rows import Row

SAMPLES = yaml.safe_load(Path(__file__).with_name("snapshot_samples.yaml").read_bytes())
TORCH_OUTPUTS = Path(__file__).parents[1] / "tests/inputs/torch_outputs.json"


def snapshot() -> list[Row]:
    found = []
    for sample in SAMPLES:
        scores = judged.score(**sample, cache=False)
        risks = [claim.risk or 0 for claim in scores["faithfulness"].claims]
        found.append(
            {"risks": [round(risk, 2) for risk in risks], "relevancy": round(scores["relevancy"].value, 2)}
        )
    return found


def torch_outputs() -> dict[str, list[Row]]:
    import torch
    from safetensors.torch import load_file

    from training.network import Network

    torch.set_grad_enabled(False)
    stored: dict[str, list[Row]] = {}
    for model in MODELS:
        encode, network = encoder(download(model)), Network(download(model), torch.float32)
        network.load_state_dict(load_file(model.adapter_file))
        for sample in (each for each in SAMPLES if each["answer"].isascii() == (model.adapter == "english")):
            answer, question = sample["answer"], sample["question"]
            claims = [answer[start:end] for start, end in claim_spans(answer)]
            window = next(Layout(claims, question, sample["contexts"], encode).windows())
            [states] = network(torch.tensor([window.ids]), torch.tensor([window.unseen]))
            asking = relevancy_window([], encode(question), encode(answer))
            opening = network(torch.tensor([asking]), torch.zeros(1, len(asking)))[0, 0]
            stored.setdefault(model.adapter, []).append(
                {
                    "ids": window.ids,
                    "unseen": list(map(int, window.unseen)),
                    "claims": [(place.start, place.stop) for place in window.claims.values()],
                    "verdicts": [
                        network.verdicts(states[place]).tolist() for place in window.claims.values()
                    ],
                    "relevancy_ids": asking,
                    "relevancy": network.relevancy(opening).tolist(),
                }
            )
    return stored


if __name__ == "__main__":
    SNAPSHOT.write_text("[\n" + ",\n".join(map(json.dumps, snapshot())) + "\n]\n")
    if "--torch" in sys.argv:
        TORCH_OUTPUTS.write_text(json.dumps(torch_outputs()) + "\n")
