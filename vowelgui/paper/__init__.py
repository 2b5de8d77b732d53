"""Figures as files, through matplotlib."""
