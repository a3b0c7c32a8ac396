"""Counting what each rule does, and the pictures that hard rounds rest on."""
