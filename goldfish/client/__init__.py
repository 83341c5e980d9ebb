"""The `llm` of the lessons: `send`, the log of its calls, and the tools that it offers."""
