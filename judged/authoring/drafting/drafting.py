"""One draft, from the documents to the suite."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from judged.authoring.drafting.asking import Request, ask_all, estimate, open_asker
from judged.authoring.drafting.cases import read_case
from judged.authoring.drafting.checks import Checker, Seen
from judged.authoring.drafting.options import DraftOptions
from judged.authoring.drafting.plan import KEPT_PER_REQUEST, Part, plan, usable
from judged.authoring.drafting.records import DraftedCase, Dropped, Outcome
from judged.authoring.drafting.request import question_for
from judged.authoring.drafting.suite import write_draft
from judged.authoring.suite_text import check_new
from judged.grounding.documents import Documents, Section, read_documents
from judged.llm.asker import USUAL_WINDOW, Asker
from judged.llm.batch import check_batch_path, write_requests
from judged.llm.client import Meter
from judged.pipeline.command_line import command_line
from judged.pipeline.options import ScoreOptions
from judged.pipeline.panel import open_panel
from judged.records.errors import InputError
from judged.records.usage import Usage
from judged.summary.figures import percent
from judged.text.wording import count


async def draft_suite(source: Path, options: DraftOptions) -> Outcome:
    if options.batch_out and options.batch_in:
        raise InputError("give --batch-out first, and --batch-in in its place when the results are back")
    if not (options.dry_run or options.batch_out):
        check_new(options.suite)
    documents = read_documents(source)
    async with open_asker(options) as asker:
        if not (sections := usable(documents)):
            raise InputError(f"{source}: there is no clean section of a sentence or more to ask about")
        parts = plan(
            sections, options.cases, options.seed, asker.client.endpoint.context_tokens or USUAL_WINDOW
        )
        requests = list(map(question_for, parts))
        notes = (*documents.notes, *_plan_notes(documents, sections, parts, options.cases))
        if options.dry_run or options.batch_out:
            return replace(_unasked(asker, requests, source, options), notes=notes)
        meter = Meter()
        replies = await ask_all(asker, requests, options, meter)
    answered = [(part, reply) for part, reply in zip(parts, replies, strict=True) if isinstance(reply, list)]
    read = [[read_case(raw, part) for raw in reply] for part, reply in answered]
    kept, dropped = await _checked(read, documents, options)
    if kept:
        write_draft(options.suite, kept, source, asker.client.model)
    if kept and len(kept) < KEPT_PER_REQUEST * len(answered) <= options.cases:
        notes += ("Fewer than five cases were kept for each request. A stronger model would keep more.",)
    return Outcome(
        meter.usage or Usage(),
        len(requests),
        options.suite if kept else None,
        tuple(kept),
        tuple(dropped),
        tuple(reply for reply in replies if isinstance(reply, str)),
        (*notes, *(note.replace("judged in", "drafted in") for note in sorted(meter.notes))),
        next_command=shlex.join(["judged", "run", str(options.suite)]) if kept else "",
    )


def _plan_notes(
    documents: Documents, sections: Sequence[Section], parts: Sequence[Part], cases: int
) -> Iterator[str]:
    if tainted := sum(section.tainted for section in documents.sections):
        yield f"Not shown to the model: {count(tainted, 'section')} with a planted instruction."
    if (asked := sum(sum(part.wanted.values()) for part in parts)) < cases:
        yield f"The documents hold facts for about {count(asked)}, so no more were asked for."
    shown = sum(len(section.text) for part in parts for section in part.sections)
    if (share := shown / sum(len(section.text) for section in sections)) < 1:
        yield f"The requests show {percent(share)} of the text. Raise --cases or change --seed for the rest."


def _unasked(asker: Asker, requests: Sequence[Request], source: Path, options: DraftOptions) -> Outcome:
    if options.dry_run or not options.batch_out:
        return Outcome(sum(estimate(asker, requests), Usage()), len(requests), asked=False)
    path = options.batch_out
    if source.resolve() in path.resolve().parents:
        raise InputError(
            f"{path} would become one of the documents: give --batch-out a place outside {source}"
        )
    check_batch_path(path)
    usage = sum((asker.usage(request, request.reply_tokens) for request in requests), Usage())
    batches = write_requests(asker, [(request, 0) for request in requests], path)
    then = command_line("draft", source, options=options.but(batch_out=None, batch_in=["RESULTS"]))
    return Outcome(usage, len(requests), batches=batches, asked=False, next_command=then)


async def _checked(
    read: list[list[DraftedCase | Dropped]], documents: Documents, options: DraftOptions
) -> tuple[list[DraftedCase], list[Dropped]]:
    written = [each for some in read for each in some]
    dropped = [each for each in written if isinstance(each, Dropped)]
    kept: list[DraftedCase] = []
    seen, candidates = Seen(), _in_turn(read)
    async with open_panel(ScoreOptions(cache=options.cache)) as panel:
        checker = Checker(documents, panel.judges[0])
        for done, case in enumerate(candidates, 1):
            if len(kept) == options.cases:
                dropped.append(Dropped(case.question, "surplus"))
            elif fault := seen.repeated_by(case) or await checker.fault_in(case):
                dropped.append(fault)
            else:
                seen.add(case)
                kept.append(case)
            options.progress("checking", done, len(candidates))
    places = {section.id: place for place, section in enumerate(documents.sections)}
    kept.sort(key=lambda case: (not case.answerable, [places[section.id] for section in case.sections]))
    return list(_named_apart(kept)), dropped


def _in_turn(read: list[list[DraftedCase | Dropped]]) -> list[DraftedCase]:
    """Last come those that add least, being of a kind and on a section that their request has already."""
    ranked = []
    for some in read:
        kinds: Counter[str] = Counter()
        sources: Counter[tuple[Section, ...]] = Counter()
        for place, case in enumerate(each for each in some if isinstance(each, DraftedCase)):
            is_covered = case.answerable and sources[case.sections] > 0
            ranked.append(((kinds[case.kind] > 0, is_covered, kinds[case.kind], place), case))
            kinds[case.kind] += 1
            sources[case.sections] += case.answerable
    return [case for _, case in sorted(ranked, key=lambda pair: pair[0])]


def _named_apart(cases: list[DraftedCase]) -> Iterator[DraftedCase]:
    uses: Counter[str] = Counter()
    for case in cases:
        uses[case.id] += 1
        yield replace(case, id=f"{case.id}-{uses[case.id]}") if uses[case.id] > 1 else case
