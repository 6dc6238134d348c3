"""The steps of `proposals.py`: a detector for the first drawing, and a rigid puppet for the others."""
