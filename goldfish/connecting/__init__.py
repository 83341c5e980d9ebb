"""Choosing who answers, and letting the `ollama` package reach the same model."""
