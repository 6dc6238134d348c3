"""`charactergan animate`"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from typer import Option, echo

from charactergan.commands.options import FixOption, FpsOption, ModelArgument, RefineOption
from charactergan.commands.progress import progress_bar
from charactergan.core.limits import MAX_CANVAS_SIDE, MAX_FPS
from charactergan.errors import require_range


def animate(
    model: ModelArgument,
    poses: Annotated[Path, Option(metavar="POSES.csv", help="The key poses, in playing order.")],
    output: Annotated[Path, Option("--output", "-o", help="A folder for frames, a .gif or a .webp.")],
    between: Annotated[int, Option(help="In-betweens from each pose to the next.")] = 0,
    loop: Annotated[bool, Option("--loop", help="Lead back to the first pose, and repeat.")] = False,
    fps: FpsOption = 24,
    fix: FixOption = True,
    refine: RefineOption = False,
) -> None:
    """Play key poses with in-betweens, as frames, a GIF or a WebP."""
    from charactergan.character.poses_file import read_poses
    from charactergan.model.info import read_info
    from charactergan.motion.between import in_betweens
    from charactergan.rendering.frame import Frame, RenderSettings
    from charactergan.sheets.animation_file import WRITERS, write_animation
    from charactergan.sheets.clip_folder import write_frames

    require_range("frame rate", fps, 0.1, MAX_FPS)
    info = read_info(model)
    clip = in_betweens(info.skeleton, list(read_poses(poses, info.skeleton).values()), between, loop)

    from charactergan.rendering.renderer import Renderer
    from charactergan.rendering.sequence import (
        SequenceRenderer,  # torch is slow to load, so mistakes are told first
    )

    sequence = SequenceRenderer(Renderer.load(model), RenderSettings(fix=fix, refine=refine))
    with progress_bar("Measuring") as report:
        canvas = sequence.canvas(clip, info.canvas, report)
    require_range("side of the canvas", max(canvas.width, canvas.height), 1, MAX_CANVAS_SIDE)
    with progress_bar("Drawing") as report:

        def draw(indices: Sequence[int]) -> Iterator[Frame]:
            for index, frame in zip(indices, sequence.frames(clip[index] for index in indices), strict=True):
                report(index / len(clip))
                yield frame

        if output.suffix.lower() in WRITERS:
            times = [index / fps for index in range(len(clip) + 1)]
            write_animation(output, lambda indices: (f.on(canvas) for f in draw(indices)), times, loop)
        else:
            names = [f"{number:0{max(len(str(len(clip))), 4)}}" for number in range(1, len(clip) + 1)]
            write_frames(output, names, draw(range(len(clip))), canvas, info.skeleton, loop, fps)
    echo(f"Wrote {len(clip)} frames of {canvas.width} x {canvas.height} to {output}.")
