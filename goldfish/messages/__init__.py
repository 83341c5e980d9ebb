"""The message shape, a reply, and what is counted or paired in them."""
