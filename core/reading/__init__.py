"""Files to a dataset: bytes to a table, a guessed layout or a question, and then a plain parse."""
