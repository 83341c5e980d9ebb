"""The one view of a conversation that every lesson uses."""

from goldfish.views.calls import show_calls
from goldfish.views.markup import side_by_side
from goldfish.views.picture import show

__all__ = ["show", "show_calls", "side_by_side"]
