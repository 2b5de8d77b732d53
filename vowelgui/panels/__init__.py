"""The controls around the tabs, and the dialogs."""
