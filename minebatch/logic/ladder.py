"""The rungs of the rule ladder. Each includes those before it; docs/rules.md has the proofs."""

RUNGS = ("zero", "saturation", "subtraction", "overlap", "exact")
ZERO, SATURATION, SUBTRACTION, OVERLAP, EXACT = range(len(RUNGS))
