"""Turning lesson sources into notebooks, and running them."""
