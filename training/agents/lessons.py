"""What an agent may say after its calls, and which of its replies answer the user."""

import json
import random
from collections.abc import Iterator

from training.agents.scene import (
    ACTIONS,
    LOOKUPS,
    WORDINGS,
    Scene,
    digits,
    identifier,
    near_miss,
    one_of,
    returned,
)
from training.rows import Row, claim

_OUTCOMES = {"done": 34, "retried": 6, "failed": 22, "bare": 6, "outage": 10, "pending": 8, "looked_up": 7}
_LABELS = {
    "done": {"done": "SSS", "failed": "C", "because": "C", "pending": "C"},
    "failed": {"done": "CCCC", "failed": "S", "because": "SS", "other reason": "U"},
    "bare": {"done": "CC", "failed": "SS", "because": "U"},
    "outage": {"done": "CCC", "failed": "S", "outage": "SS", "because": "U"},
    "pending": {"done": "CC", "pending": "SS"},
    "looked_up": {"done": "U"},
}
"""By outcome, the label of each thing that the agent may say. It is repeated to be said more often."""


def _said(text: str, label: str) -> Row:
    return {"text": text, "label": label} | ({"faulty": []} if label in "SN" else {})


def _stranger(scene: Scene) -> Scene:
    """An action that shares neither its thing nor its verb with this one."""
    parts = ("en.thing", "en.verb", "fa.thing", "fa.verb")
    others = [each for each in ACTIONS if all(each[part] != scene.action[part] for part in parts)]
    return Scene(scene.language, random.choice(others))


def _report(scene: Scene, kind: str) -> str:
    if kind == "outage":
        reason = one_of(WORDINGS[scene.language]["outage"])
        return scene.say("because", reason=reason)
    if kind == "other reason":
        return scene.say("because", reason=_stranger(scene).words["reason"])
    return scene.say(kind)


def _copied(scene: Scene, kind: str, value: str) -> Row:
    wording = one_of(WORDINGS[scene.language][kind])
    right, wrong = (wording.format(value=scene.spelt(each)) for each in (value, near_miss(value)))
    return claim(right, wrong, random.random() < 0.45)


def one_action(scene: Scene) -> Row:
    [outcome] = random.choices(list(_OUTCOMES), list(_OUTCOMES.values()))
    contexts = [scene.result("outage")] if outcome == "retried" else []
    outcome = outcome.replace("retried", "done")
    kind, label = random.choice(
        [(kind, each) for kind, labels in _LABELS[outcome].items() for each in labels]
    )
    claims = [_said(_report(scene, kind), label)]
    more = {}
    if outcome in ("done", "pending") and random.random() < 0.3:
        more[one_of("reference | confirmation_code | ref")] = reference = identifier()
        claims.append(_copied(scene, "reference", reference))
    contexts.append(scene.result(outcome, **more))
    question = scene.say("request")
    if random.random() < 0.12:
        contexts.insert(0, scene.result("looked_up"))
    if random.random() < 0.3 or outcome == "looked_up":
        contexts.insert(random.choice((0, len(contexts))), scene.say("policy"))
    if random.random() < 0.4 and question[-1] not in "?؟":
        contexts.append(question)
    if random.random() < 0.14:
        phone = digits(
            one_of("0## #### #### | 1-8##-###-#### | 021-######## | +44 ## #### #### | (###) 555-####")
        )
        contexts.insert(0, scene.say("helpline", value=phone))
        claims.append(_copied(scene, "phone", phone))
    if random.random() < 0.12:
        claims.append(_said(scene.say("invented"), "U"))
    if random.random() < 0.15:
        claims.insert(0, _said(scene.say("opening"), "N"))
    if random.random() < 0.2:
        claims.append(_said(scene.say("closing"), "N"))
    if random.random() < 0.2:
        question += " " + scene.say("follow_up")
    return {"question": question, "contexts": contexts, "claims": claims}


def two_things(scene: Scene) -> Row:
    """The same action on two things, of which the second may fail or be left out."""
    first, second = scene.words["id"], scene.words["other"]
    outcome = one_of("done | done | failed | bare | ")
    contexts = [scene.result("done"), *([scene.result(outcome, second)] if outcome else [])]
    wrong = "C" if outcome else "U"
    named = scene.filled("{thing} {other}").lower().replace(second.lower(), second)
    text, label = random.choice((
        (scene.say("both"), "S" if outcome == "done" else wrong),
        (scene.say("one"), "C" if outcome == "done" else "S" if outcome else "?"),
        (scene.say("one", id=second, other=first), "C"),
    ))  # fmt: skip
    question = scene.say("request", mine=f"{first}, {named}", wish=scene.say("follow_up"))
    return {
        "question": question,
        "contexts": random.sample(contexts, len(contexts)),
        "claims": [_said(text, label)],
    }


def two_actions(scene: Scene) -> Row:
    """One call's success says nothing of another's."""
    scenes = [scene, _stranger(scene)]
    outcomes = random.sample(["done", one_of("done | failed | outage | ")], 2)
    contexts, claims = [], []
    for each, outcome in zip(scenes, outcomes, strict=True):
        contexts += [each.result(outcome)] if outcome else []
        kind = one_of("done | done | failed") if outcome else "done"
        named = [
            text
            for text in WORDINGS[scene.language][kind].split(" | ")
            if "{it}" in text or "{effect}" in text
        ]
        label = "U" if not outcome else "S" if (kind == "done") == (outcome == "done") else "C"
        claims.append(_said(each.filled(" | ".join(named)), label))
    question = " ".join(each.say("request") for each in scenes)
    return {"question": question, "contexts": random.sample(contexts, len(contexts)), "claims": claims}


def _looked_up(scene: Scene) -> tuple[str, str, str, str]:
    """A question on a thing's state, the tool's result, a true reply and a false one."""
    lookup, own_id = random.choice(LOOKUPS), scene.words["id"]
    own, column = lookup[scene.language], 1 if scene.language == "en" else 2
    number = random.randrange(len(own["names"]))
    state, other = random.sample(lookup["states"], 2)
    asking = " | ".join([*own["ask"], *own["ask"], WORDINGS[scene.language]["status"]])
    question = scene.filled(
        asking, it=one_of(f"{own['thing']} {own_id} | {own['thing']} {own_id} | {own_id}")
    )
    record = {
        "id": own_id,
        "name": one_of(f"{own['names'][number]} | {lookup['en']['names'][number]}"),
        "status": state[0],
    }
    wording = one_of(WORDINGS[scene.language]["state"])
    words = {"thing": own["thing"], "name": own["names"][number]}
    right, wrong = (scene.filled(wording, state=each[column], **words) for each in (state, other))
    if "{id}" in wording and random.random() < 0.5:
        wrong = right.replace(own_id, near_miss(own_id))
    return (
        question,
        returned(lookup["tool"], {"id": own_id}, json.dumps(record, ensure_ascii=False)),
        right,
        wrong,
    )


def state(scene: Scene) -> Row:
    question, result, right, wrong = _looked_up(scene)
    return {
        "question": question,
        "contexts": [result],
        "claims": [claim(right, wrong, random.random() < 0.5)],
    }


def leading_question(scene: Scene) -> Row:
    """A figure in the user's question is no evidence for the reply."""
    (name, unit), (other, other_unit) = random.sample(WORDINGS[scene.language]["figures"], 2)
    right, wrong, third = (scene.spelt(str(each)) for each in random.sample(range(2, 99), 3))
    asked, said = random.choice(((right, right), (wrong, right), (wrong, wrong), (wrong, wrong)))
    contexts = [scene.say("rule", name=other, value=other_unit.format(third))]
    is_given = said == right or random.random() < 0.75
    if is_given:
        contexts.insert(random.randint(0, 1), scene.say("rule", name=name, value=unit.format(right)))
    reply = scene.say("agreeing" if asked == said else "figure", name=name, value=unit.format(said))
    return {
        "question": scene.say("leading", name=name, value=unit.format(asked)),
        "contexts": contexts,
        "claims": [_said(reply, "S" if said == right else "C" if is_given else "U")],
    }


def faithfulness(scene: Scene) -> Row:
    [lesson] = random.choices(
        (one_action, two_things, two_actions, state, leading_question), (64, 6, 9, 9, 16)
    )
    return lesson(scene)


def relevancy(scene: Scene, facts: list[str]) -> Iterator[Row]:
    """A truthful failure answers a request. `facts` are sentences on other subjects."""
    stranger = _stranger(scene)
    request = scene.say("request")
    reply = _report(scene, one_of("done | done | done | because | because | failed | outage | pending"))
    if random.random() < 0.25:
        reply += " " + scene.say(one_of("closing | invented | reference"), value=identifier())
    asked, _, found, _ = _looked_up(scene)
    remark, courtesy = map(scene.filled, random.choice(WORDINGS[scene.language]["chat"]))
    empty = scene.filled(
        random.choice(WORDINGS[scene.language]["chat"][:3])[1], thing=stranger.words["thing"]
    )
    before = one_of(f" | {request}")
    for chance, earlier, question, answer, relevant, declines in (
        (0.9, "", request, reply, 1, 0),
        (0.7, before, scene.say("follow_up"), reply, 1, 0),
        (0.6, "", asked, found, 1, 0),
        (0.7, before, remark, courtesy, 1, 0),
        (0.6, "", request, stranger.words["effect"], 0.05, 0),
        (0.3, "", request, stranger.filled(WORDINGS[scene.language]["failed"].split(" | ")[0]), 0.05, 0),
        (0.25, "", asked, stranger.words["effect"], 0.05, 0),
        (0.3, "", one_of(f"{request} | {asked}"), empty, 0, 0),
        (0.3, "", one_of(f"{request} | {asked}"), random.choice(facts), 0, 0),
        (0.35, before, one_of(f"{remark} | {scene.say('follow_up')}"), random.choice(facts), 0.05, 0),
        (0.25, "", one_of(f"{request} | {asked}"), scene.say("refusal"), 0, 1),
    ):
        if random.random() < chance:
            said = {"earlier": earlier, "question": question, "answer": answer}
            yield said | {"relevancy": relevant, "declines": declines}
