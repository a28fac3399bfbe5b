"""The diagram parser: a folder per stage."""
