"""`charactergan animate`"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option, echo

from charactergan.commands.options import FixOption, FpsOption, ModelArgument, RefineOption
from charactergan.core.canvas import Pixels
from charactergan.core.easing import Ease
from charactergan.core.limits import MAX_FPS
from charactergan.errors import require_range


def animate(
    model: ModelArgument,
    poses: Annotated[Path, Option(metavar="POSES.csv", help="The key poses, in playing order.")],
    output: Annotated[Path, Option("--output", "-o", help="A folder for frames, a .gif or a .webp.")],
    between: Annotated[int, Option(help="In-betweens from each pose to the next.")] = 0,
    ease: Annotated[Ease, Option(help="How they are spaced.")] = "linear",
    loop: Annotated[
        bool | None, Option(help="Lead back to the first pose, and repeat. Default: as the file says.")
    ] = None,
    fps: FpsOption = 24,
    fix: FixOption = True,
    refine: RefineOption = False,
) -> None:
    """Play key poses with in-betweens, as frames, a GIF or a WebP."""
    from charactergan.character.poses_file import read_timed_poses
    from charactergan.model.info import read_info
    from charactergan.motion.between import played
    from charactergan.rendering.frame import RenderSettings
    from charactergan.sheets.animation_file import WRITERS, write_animation

    require_range("frame rate", fps, 0.1, MAX_FPS)
    skeleton = read_info(model).skeleton
    keys, timing = read_timed_poses(poses, skeleton)
    timing = replace(timing, loop=timing.loop if loop is None else loop)
    frames, timing = played(skeleton, list(keys.values()), timing, between, ease)
    names = [f"{number:0{max(len(str(len(frames))), 4)}}" for number in range(1, len(frames) + 1)]

    from charactergan.commands.drawing import ClipRenderer  # late, since numba is slow to load

    named = dict(zip(names, frames, strict=True))
    clip = ClipRenderer.load(model, poses, named, RenderSettings(fix=fix, refine=refine), fit=True)

    def draw(indices: Sequence[int]) -> Iterator[Pixels]:
        return (frame.on(clip.canvas) for frame in clip.frames([names[index] for index in indices]))

    if output.suffix.lower() in WRITERS:
        write_animation(output, draw, [index / fps for index in range(len(names) + 1)], timing.loop)
    else:
        clip.write_folder(output, timing.loop, fps, timing.events)
    echo(clip.summary(output))
