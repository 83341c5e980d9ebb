"""Why an answer failed. Start at explain.py. Nothing here imports the engine."""
