"""One writer for each kind of rig file."""
