"""Real runs whose scores a test chooses: the judge reads each score off the answer."""

import judged
from judged.records.scores import JudgeIdentity, Judgement, MetricIdentity, Scored, Unscored


class Reader:
    """Scores "0.5 …" as 0.5, and "0.4|0.6" as 0.4 and then 0.6. Errs on "err", abstains on other words."""

    batch_size, concurrency, timeout_s = 500, 1, None

    def __init__(self, name="reader", version="1", deterministic=True):
        metrics = {"faithfulness": MetricIdentity(version, ("answer",))}
        self.identity = JudgeIdentity(name, metrics, deterministic, accuracy={"faithfulness": "It is exact."})

    async def judge(self, samples, repeat):
        return [
            Judgement({"faithfulness": self.read(sample.answer.split()[0], repeat)}) for sample in samples
        ]

    def read(self, word, repeat):
        if word.isalpha():
            return Unscored("error" if word == "err" else "abstained", word)
        values = word.split("|")
        return Scored(float(values[repeat % len(values)]))

    async def close(self):
        pass


def table(answers, **columns):
    """Each of `columns` is a list, or a function of the row's number. `id=None` leaves the ids out."""
    columns = {"id": "c{}".format, "question": "Question {}?".format} | columns
    return [
        {"answer": str(answer)}
        | {name: cells(row) if callable(cells) else cells[row] for name, cells in columns.items() if cells}
        for row, answer in enumerate(answers)
    ]


def run(out, answers, judge=None, repeats=None, **columns):
    return judged.run(table(answers, **columns), judge=judge or Reader(), repeats=repeats, out=out)


def compare(a, b, **options):
    """The document of a comparison between two lists of answers."""
    return judged.compare(run("a", a), run("b", b), **options).to_dict()
