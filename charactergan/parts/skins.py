"""A skin is the same character in other paint: a repainted parts file, or a repainted drawing."""

from pathlib import Path

import numpy as np

from charactergan.character.layered.formats import is_layered
from charactergan.character.layout import picture_called
from charactergan.character.pictures import read_picture
from charactergan.core.canvas import Canvas, Pixels, reframed
from charactergan.core.files import require_replaceable
from charactergan.core.limits import MAX_DRAWING_SIDE
from charactergan.core.masks import overlap
from charactergan.errors import CharacterGANError
from charactergan.model.info import is_model
from charactergan.model.model import Model
from charactergan.model.model_file import load_model, save_model
from charactergan.model.versions import keep_version
from charactergan.parts.paint import Change, Paint
from charactergan.parts.parts_file import read_paint
from charactergan.parts.pictures import Parts
from charactergan.parts.transfer import with_paint, with_patches_painted
from charactergan.rendering.pieces import drawings_of

SAME_OUTLINE = 0.9  # of two figures' joint area, what they must share


def write_skin(model: Path | str, skin: Path | str, output: Path | str) -> tuple[str, ...]:
    """A model that wears it, and takes the same poses. Returns the names of the parts that differ."""
    require_replaceable(output := Path(output), "model", is_model)
    dressed, names = wearing(Path(model), Path(skin))
    keep_version(output)
    save_model(output, dressed)
    return names


def wearing(model: Path, skin: Path) -> tuple[Model, tuple[str, ...]]:
    plain = load_model(model)
    paint = read_paint(model, skin) if is_layered(skin) else _paint_on_drawing(Parts(plain), skin)
    dressed = with_patches_painted(with_paint(plain, paint), paint)
    return dressed, tuple(paint.parts[part] for part in paint.changes)


def _paint_on_drawing(parts: Parts, path: Path) -> Paint:
    model, picture, changes = parts.model, read_picture(path, MAX_DRAWING_SIDE), {}
    drawings, names = list(drawings_of(model)), list(model.info.poses)
    copies = [_cropped(parts, n, picture, Canvas.of(drawing)) for n, drawing in enumerate(drawings)]
    if picture[..., 3].min() == 255:
        if not (name := picture_called(path.name, names)):
            raise CharacterGANError(
                f"{path}: it has no transparency. Give it the name of the drawing that it is a copy of."
            )
        drawing = names.index(name)
    else:
        overlaps = [overlap(a[..., 3] > 127, b[..., 3] > 127) for a, b in zip(drawings, copies, strict=True)]
        if max(overlaps) < SAME_OUTLINE:
            raise CharacterGANError(
                f"{path}: its outline is no drawing's. To change a shape, paint on the file that "
                "`charactergan parts` writes."
            )
        drawing = int(np.argmax(overlaps))
    before, after, box = drawings[drawing], copies[drawing], Canvas.of(drawings[drawing])
    owners = np.where(before[..., 3] == 255, parts.owners(parts.posed(drawing), box), -1)
    for part in range(len(parts.puppet.part_names)):
        own = (owners == part)[..., None]
        if (change := Change(box, before * own, after * own)).mask.any():
            changes[part] = change
    keypoints = model.info.skeleton.keypoints
    return Paint("", keypoints, model.drawn[drawing], parts.puppet.part_names, changes, whole=False)


def _cropped(parts: Parts, drawing: int, picture: Pixels, box: Canvas) -> Pixels:
    """As the model's own copy of that drawing is."""
    picture = reframed(picture, Canvas.of(picture), canvas := parts.model.info.canvas)
    crop = Canvas(*parts.crop(drawing), box.width, box.height)
    return reframed(picture[:, ::-1] if parts.is_flipped(drawing) else picture, canvas, crop)
