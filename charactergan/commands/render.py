"""`charactergan render`"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from charactergan.commands.options import FixOption, ModelArgument, RefineOption
from charactergan.commands.progress import progress_bar
from charactergan.core.limits import MAX_CANVAS_SIDE
from charactergan.errors import CharacterGANError, require_range


def render(
    model: ModelArgument,
    poses: Annotated[Path, Option(metavar="POSES.csv", help="In the form of keypoints.csv.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder for the frames.")],
    fix: FixOption = True,
    refine: RefineOption = False,
    canvas: Annotated[
        Literal["drawings", "fit"], Option(help="`fit` grows it to hold every pose.")
    ] = "drawings",
    layer: Annotated[int | None, Option(help="Draw only this layer, as a pass of its own.")] = None,
) -> None:
    """Draw each pose as an RGBA PNG."""
    from charactergan.character.poses_file import read_poses
    from charactergan.model.info import read_info
    from charactergan.rendering.frame import Frame, RenderSettings
    from charactergan.sheets.clip_folder import write_frames

    info = read_info(model)
    named = read_poses(poses, info.skeleton)

    from charactergan.rendering.renderer import Renderer
    from charactergan.rendering.sequence import SequenceRenderer

    sequence, box = (
        SequenceRenderer(Renderer.load(model), RenderSettings(fix=fix, refine=refine, layer=layer)),
        info.canvas,
    )
    for name, pose in named.items():
        try:
            sequence.renderer.check(pose, sequence.settings)
        except CharacterGANError as error:
            raise CharacterGANError(f"{poses}, pose {name}: {error}") from error
    if canvas == "fit":
        with progress_bar("Measuring") as report:
            box = sequence.canvas(list(named.values()), box, report)
    require_range("side of the canvas that holds every pose", max(box.width, box.height), 1, MAX_CANVAS_SIDE)

    def frames() -> Iterator[Frame]:
        with progress_bar("Drawing") as report:
            for index, (name, frame) in enumerate(zip(named, sequence.frames(named.values()), strict=True)):
                report(index / len(named))
                if not box.holds(frame.box):
                    print(f"{name}: clipped by the canvas; --canvas fit would hold it.", file=sys.stderr)
                if fix and not frame.whole:
                    print(f"{name}: the character is torn, and could not be mended.", file=sys.stderr)
                yield frame

    write_frames(output, list(named), frames(), box, info.skeleton)
    print(f"Wrote {len(named)} frames of {box.width} x {box.height} to {output}.")
