"""Figures on the screen, as pyqtgraph items."""
