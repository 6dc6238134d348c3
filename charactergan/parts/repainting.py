"""Putting a parts file's paint into a model, and into each model that its folder is trained to."""

from dataclasses import replace
from pathlib import Path

from charactergan.character.layout import drawings_folder, picture_called, picture_names
from charactergan.errors import CharacterGANError
from charactergan.model.info import read_info
from charactergan.model.model import Model
from charactergan.model.model_file import load_model, save_model
from charactergan.model.versions import keep_version, model_of
from charactergan.parts.paint import Paint, keep_paint, kept_paints
from charactergan.parts.parts_file import read_paint
from charactergan.parts.transfer import with_paint, with_patches_painted


def repaint(
    model: Path | str, folder: Path | str, file: Path | str, source: Path | None = None
) -> tuple[str, ...]:
    """Changes the model in place, and returns the names of the parts that were painted on.

    If the model is a scratch copy, `source` is the one that it was copied from.
    """
    model, folder = Path(model), drawings_folder(Path(folder))
    if model != model_of(model):
        raise CharacterGANError(f"{model} is a kept version, which never changes. Go back to it first.")
    if not any(picture_called(name, picture_names(folder)) for name in read_info(model).poses):
        raise CharacterGANError(
            f"{folder} has none of the drawings of {model.name}. Name its character folder."
        )
    paint = read_paint(source or model, Path(file))
    earlier = [each for each in kept_paints(folder).values() if each.version == paint.version]
    if not (paint.changes or earlier):
        return ()
    painted = load_model(model)
    # What this file brought last time goes first, since some of it may have been taken back.
    for each in (*map(_undone, earlier), paint):
        painted = with_patches_painted(with_paint(painted, each), each)
    keep_paint(folder, paint)
    keep_version(model)
    save_model(model, painted)
    return tuple(dict.fromkeys(each.parts[part] for each in (paint, *earlier) for part in each.changes))


def with_kept_paint(model: Model, folder: Path | None) -> Model:
    for paint in kept_paints(folder).values() if folder and model.puppet else ():
        model = with_paint(model, paint)
    return model


def with_kept_paint_on_patches(model: Model, folder: Path) -> Model:
    for paint in kept_paints(folder).values() if model.part_names else ():
        model = with_patches_painted(model, paint)
    return model


def _undone(paint: Paint) -> Paint:
    changes = {part: replace(c, before=c.after, after=c.before) for part, c in paint.changes.items()}
    return replace(paint, changes=changes)
