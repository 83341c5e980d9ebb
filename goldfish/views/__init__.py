"""The pictures and widgets of the lessons. Import each from its own module, as it is needed."""
