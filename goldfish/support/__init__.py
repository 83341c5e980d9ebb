"""Small things that every other part needs. They import nothing of the project's."""
