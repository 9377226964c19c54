"""Finding, sending and saving files."""
