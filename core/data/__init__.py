"""Files to tables, tables to tokens, and the tokens that a study keeps."""
