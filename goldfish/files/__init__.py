"""Reading a user's file within limits, writing one safely, and saved conversations."""
