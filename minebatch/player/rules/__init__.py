"""The rules of inference, one file each. rule.py says what a rule is, and sets.py how they are listed."""
