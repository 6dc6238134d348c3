"""Taking a picture out of a model and of its folder's list. The picture's own file stays."""

from dataclasses import replace
from pathlib import Path

from charactergan.character.attachments.table import remove_row
from charactergan.character.layout import drawings_folder
from charactergan.core.switches import Choice, checked
from charactergan.errors import CharacterGANError
from charactergan.model.model_file import load_model, save_attachments


def remove_attachment(model: Path, folder: Path, switch: str, state: str) -> None:
    """It opens no picture, so it works after their files were deleted, too."""
    earlier = load_model(model)
    skeleton = earlier.info.skeleton
    choice = checked(Choice(switch, state), skeleton.switches)
    if not choice.state:
        raise CharacterGANError(f"Name the state of {choice.switch} that is to be removed.")
    left = {key: value for key, value in earlier.attachments.items() if key != (choice.switch, choice.state)}
    thinned = (
        replace(each, states=tuple(name for name in each.states if (each.name, name) in left))
        for each in skeleton.switches
    )
    skeleton = replace(skeleton, switches=tuple(each for each in thinned if each.states))
    remove_row(drawings_folder(folder), choice.switch, choice.state)
    save_attachments(model, replace(earlier, info=replace(earlier.info, skeleton=skeleton), attachments=left))
