"""Valid replies to deepeval's and ragas's own prompts, for tests and for the benchmark."""

from scripted_server import default

CLAIMS = [f"The club has rule number {n}, which its members have to follow every week." for n in range(1, 7)]


def peer_reply(request, claims=CLAIMS, verdicts=None, truths=CLAIMS):
    """`verdicts` are true for a claim that passes, and by default all do."""
    schema = request.schema
    if schema is None:
        return default(request)
    fields = schema["properties"]
    verdicts = [True] * len(claims) if verdicts is None else verdicts
    if "verdicts" in fields:
        words = [{True: "yes", False: "borderline"}.get(verdict, verdict) for verdict in verdicts]
        return {
            "verdicts": [
                {"verdict": word, "reason": None if word == "yes" else "not there"} for word in words
            ]
        }
    if "truths" in fields:
        return {"truths": truths}
    for name in ("claims", "statements", "opinions"):
        if fields.get(name, {}).get("items", {}).get("type") == "string":
            return {name: claims}
    if "statements" in fields:
        return {
            "statements": [
                {"statement": "A rule.", "reason": "not there", "verdict": int(v)} for v in verdicts
            ]
        }
    if "noncommittal" in fields:
        return {"question": "What are the club's rules?", "noncommittal": 0}
    return default(request)
