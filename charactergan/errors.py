"""The one exception that is meant for the animator's eyes."""


class CharacterGANError(Exception):
    """A failure that the user can mend. The message names the file, the place and the cause."""


def require_range(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise CharacterGANError(f"The {name} must be between {least} and {most}, not {value}.")
