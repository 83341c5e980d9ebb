"""A model remembers nothing between calls. This is the library that the lessons use to show it."""

from goldfish.errors import GoldfishError
from goldfish.reply import Reply, Usage
from goldfish.shape import ToolCall

__version__ = "0.1.0"

__all__ = ["GoldfishError", "Reply", "ToolCall", "Usage"]
