"""The dataset with its columns and cues, and the tokens that a study keeps of it."""
