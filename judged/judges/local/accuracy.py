"""How well the local judge agrees with people, as benchmarks/local_accuracy.py measures it."""

MEASURED: dict[str, str] = {}
