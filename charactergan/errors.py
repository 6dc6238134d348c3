"""The one exception that is meant for the animator's eyes."""


class CharacterGANError(Exception):
    """A failure that the user can mend. The message names the file, the place and the cause."""
