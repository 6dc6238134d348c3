"""The steps of `proposals.py`: sketch the drawings, cut them into a puppet, and pose it."""
