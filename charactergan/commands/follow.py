"""`charactergan follow`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from charactergan.commands.options import FpsOption, ModelArgument, PosesOutput
from charactergan.motion.spring import Spring


def follow(
    model: ModelArgument,
    poses: Annotated[Path, Option(metavar="POSES.csv", help="The poses, in playing order.")],
    output: PosesOutput,
    keypoint: Annotated[list[str], Option("--keypoint", "-k", help="One that trails; may be repeated.")],
    lag: Annotated[float, Option(help="Seconds that it takes to catch up.")] = Spring.lag,
    bounce: Annotated[float, Option(help="0 creeps back to rest, 1 swings for long.")] = Spring.bounce,
    limit: Annotated[float, Option(help="Degrees that a bone may swing either way.")] = Spring.limit,
    between: Annotated[int, Option(help="In-betweens to add first, as in `animate`.")] = 0,
    loop: Annotated[bool, Option("--loop", help="The poses repeat, and so does the swinging.")] = False,
    fps: FpsOption = 24,
) -> None:
    """Let a tail, an ear or a scarf lag and settle on a spring."""
    from charactergan.character.poses_file import by_frame, read_timed_poses, write_poses
    from charactergan.model.info import read_info
    from charactergan.motion.between import played
    from charactergan.motion.follow_through import follow_through

    springs, skeleton = dict.fromkeys(keypoint, Spring(lag, bounce, limit)), read_info(model).skeleton
    named, timing = read_timed_poses(poses, skeleton)
    timing = replace(timing, loop=loop or timing.loop)
    if between or timing.between:
        clip, timing = played(skeleton, list(named.values()), timing, between)
        named = by_frame(clip)
    followed = follow_through(skeleton, list(named.values()), springs, fps, timing.loop)
    write_poses(output, skeleton, dict(zip(named, followed, strict=True)), timing)
    print(f"Wrote {len(followed)} poses to {output}.")
