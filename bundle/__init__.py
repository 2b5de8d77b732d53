"""The application as a folder that needs no Python. `./run bundle` builds it."""
