"""Results as figures: what to draw, as plain data. These functions know no Qt, and run in workers."""
