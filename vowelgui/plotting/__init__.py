"""Figures as plain descriptions, and their painting on a screen or into a file."""
