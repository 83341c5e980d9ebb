"""The `goldfish` command, and what only it does: running Ollama, building and grading."""
