"""All of vowelgui that faces a person: the command line and the window."""
