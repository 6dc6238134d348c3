"""A trained character, its file, and the versions of that file which are kept."""
