"""The command line: one module per command, each importing the engine only when it runs."""
