"""Splits, scores and intervals."""
