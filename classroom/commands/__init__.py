"""One module a command. Each has `configure(parser)`, and `run(args)` for the exit status."""
