"""The analyses that a study can add to its comparison of accounts."""
