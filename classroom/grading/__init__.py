"""`goldfish grade`. Start reading at batch.py."""
