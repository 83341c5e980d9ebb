"""Checks the answers to exercises."""
