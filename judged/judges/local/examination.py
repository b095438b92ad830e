"""One answer's claims, each read by the model beside its evidence."""

from judged.judges.local.models import Models, model_for
from judged.judges.local.windows import Layout, Reading
from judged.records.scores import Sample
from judged.text.claims import claim_spans
from judged.text.language import language
from judged.text.sentences import LONGEST, cut

_FEW_ROWS = 5
_DOUBTED = -1.0
"""Log-odds above which evidence in another language is searched further."""


class Examination:
    """A claim that is too long for a window, such as a wide table row, is read in parts."""

    def __init__(self, sample: Sample, models: Models) -> None:
        self.spans = claim_spans(sample.answer)
        self.parts = [
            (number, part)
            for number, span in enumerate(self.spans)
            for part in cut(sample.answer, span, LONGEST)
        ]
        # A bare "0204" is in no language.
        spoken = f"{sample.question} {sample.answer}" if len(sample.answer) < 30 else sample.answer
        self.model = model_for([spoken, *sample.contexts])
        self._models = models
        self.layout = Layout(
            [sample.answer[slice(*part)] for _, part in self.parts],
            " ".join([*(asked for asked, _ in sample.history), sample.question]),
            sample.contexts,
            models[self.model].encode,
        )
        self.readings: dict[int, Reading] = {}
        """By the part's number."""
        for window in self.layout.windows():
            self.readings |= models[self.model].claims(window)
        own = language(spoken)
        self.foreign = {number for number, text in enumerate(sample.contexts) if language(text) != own}
        """The contexts that are in another language than the answer."""
        self._search()
        self._look_up()

    def _look_up(self) -> None:
        """In a long table the model accepts a figure from any row, so it reads again without the others."""
        for number, claim in enumerate(self.layout.claims):
            if claim.other_rows and len(self.layout.contexts.rows) > _FEW_ROWS:
                first = self.readings[number]
                window = self.layout.window(
                    [number], [n for n in first.evidence if n not in claim.other_rows]
                )
                second = self._models[self.model].claims(window)[number]
                self.readings[number] = max(first, second, key=lambda each: each.doubt)

    def _search(self) -> None:
        """Shared words cannot find evidence in another language, so a doubted claim reads all of it."""
        layout, readings = self.layout, self.readings
        sentences = layout.contexts.sentences
        for stretch in layout.stretches(
            n for n, each in enumerate(sentences) if each.place.context in self.foreign
        ):
            doubted = [
                n
                for n, each in readings.items()
                if each.doubt > _DOUBTED and set(stretch) - set(each.evidence)
            ]
            for numbers in layout.blocks(doubted):
                for number, reading in (
                    self._models[self.model].claims(layout.window(numbers, stretch)).items()
                ):
                    readings[number] = min(readings[number], reading, key=lambda each: each.doubt)
