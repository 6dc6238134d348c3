"""`charactergan lipsync`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from charactergan.commands.options import FpsOption, ModelArgument, PosesOutput
from charactergan.commands.outputs import require_table_output
from charactergan.core.limits import MAX_FRAMES
from charactergan.errors import CharacterGANError, require_range


def lipsync(
    model: ModelArgument,
    cues: Annotated[Path, Argument(help="Rhubarb's TSV, or switch data from Moho or Papagayo.")],
    output: PosesOutput,
    poses: Annotated[Path | None, Option(help="The body, a pose per frame. Default: at rest.")] = None,
    loop: Annotated[bool, Option("--loop", help="Repeat the poses, instead of holding the last.")] = False,
    start: Annotated[int, Option(help="The frame at which the recording starts.")] = 1,
    fps: FpsOption = 24,
    cue_fps: Annotated[float | None, Option(help="The switch data's rate, if it is not --fps.")] = None,
    mouth: Annotated[str, Option(help="The switch or keypoint that speaks. Default: worked out.")] = "",
    shapes: Annotated[Path | None, Option(help="Rows of shape,state that correct the match.")] = None,
    save_shapes: Annotated[Path | None, Option(help="Write the match here, to be corrected.")] = None,
    blink: Annotated[list[int] | None, Option(help="A frame at which to blink; may be repeated.")] = None,
) -> None:
    """Make the character speak a line."""
    from charactergan.character.poses_file import by_frame, read_timed_poses, write_poses
    from charactergan.character.timing import Timing
    from charactergan.model.info import read_info
    from charactergan.motion.between import played
    from charactergan.motion.cues import read_cues
    from charactergan.motion.lip_sync import blink_of, mouth_of, spoken
    from charactergan.motion.mouths import match_shapes, read_table, write_table

    if save_shapes:
        require_table_output(save_shapes, ("shape", "state"))
    info, line = read_info(model), read_cues(cues)
    keys, timing = read_timed_poses(poses, info.skeleton) if poses else ({"": info.rest}, Timing())
    body, loop = list(keys.values()), loop or timing.loop
    if timing.between:
        body, timing = played(info.skeleton, body, timing)
    lips = mouth_of(info.skeleton, mouth)
    table = match_shapes(line.names, lips.states) | (
        read_table(shapes, line.names, lips.states) if shapes else {}
    )
    if save_shapes:
        write_table(save_shapes, {shape: table.get(shape, "?") for shape in line.names})
    for first in (start, *(blink or ())):
        require_range("frame at which a line or a blink starts", first, 1, MAX_FRAMES)
    try:
        stretches = [(lips, spoken(line, table, start, fps, cue_fps))]
    except CharacterGANError as error:
        raise CharacterGANError(f"{cues}: {error}") from None
    stretches += [blink_of(info.skeleton, frame, fps) for frame in blink or ()]

    count = max(len(body), *(max(states) for _, states in stretches))
    clip = [body[index % len(body) if loop else min(index, len(body) - 1)] for index in range(count)]
    for feature, states in stretches:
        for frame, state in states.items():
            clip[frame - 1] = feature.shown_in(clip[frame - 1], state)
    lap = len(body) if loop else count
    events = sorted((frame, name) for first, name in timing.events for frame in range(first, count, lap))
    write_poses(output, info.skeleton, by_frame(clip), Timing(events=tuple(events)))
    matches = ", ".join(f"{shape} as {table[shape] or 'drawn'}" for shape in line.names)
    print(f"Wrote {count} poses to {output}. {lips.name} shows {matches}.")
