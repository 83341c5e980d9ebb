"""`goldfish rehearse`: play the model for a real chat program, and judge all that it sends."""
