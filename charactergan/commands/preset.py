"""`charactergan preset` and `charactergan save-preset`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from charactergan.commands.options import FacingOption, FpsOption, ModelArgument, PosesOutput


def preset(
    model: ModelArgument,
    name: Annotated[
        str, Argument(help="idle, walk, run, jump, attack, hurt, death..., or a saved preset's file.")
    ],
    output: PosesOutput,
    fps: FpsOption = 24,
    speed: Annotated[float, Option(help="2 plays it twice as fast.")] = 1,
    stride: Annotated[float, Option(help="How far the feet go.")] = 1,
    bounce: Annotated[float, Option(help="How far the body rises, sinks and squashes.")] = 1,
    energy: Annotated[float, Option(help="How far arms, spine and head swing.")] = 1,
    lean: Annotated[float, Option(help="Degrees further forward.")] = 0,
    root_motion: Annotated[bool, Option("--root-motion", help="Walk or run across the picture.")] = False,
    facing: FacingOption = None,
) -> None:
    """Fit a ready-made move to a character, as a pose for each frame."""
    from charactergan.character.poses_file import by_frame, write_poses
    from charactergan.character.timing import Timing
    from charactergan.model.info import read_info
    from charactergan.motion.presets.catalogue import move_called
    from charactergan.motion.presets.figure import KINDS
    from charactergan.motion.presets.move_file import SUFFIX, read_move
    from charactergan.motion.presets.performing import Style, perform
    from charactergan.motion.presets.rigging import figure_of

    style, info = Style(speed, stride, bounce, energy, lean), read_info(model)
    figure = figure_of(info.skeleton, info.rest, info.poses.values(), facing)
    saved = name.lower().endswith(SUFFIX)
    move = read_move(Path(name), figure.kind) if saved else move_called(name, figure.kind)
    clip = perform(move, figure, fps, style, root_motion)
    write_poses(output, info.skeleton, by_frame(clip.poses), Timing(clip.loop, clip.events))
    echo(f"Wrote {'a loop of ' * clip.loop}{len(clip.poses)} poses of {KINDS[figure.kind]} to {output}.")
    if clip.ground_speed and not root_motion:
        echo(f"Its feet stay planted if the game moves it {clip.ground_speed:.0f} pixels a second.")


def save_preset(
    model: ModelArgument,
    poses: Annotated[Path, Option(metavar="POSES.csv", help="The clip, in playing order.")],
    output: Annotated[Path, Option("--output", "-o", metavar="NAME.json", help="The preset.")],
    between: Annotated[int, Option(help="In-betweens to add first, as in `animate`.")] = 0,
    loop: Annotated[bool, Option("--loop", help="The clip repeats.")] = False,
    fps: FpsOption = 24,
    facing: FacingOption = None,
) -> None:
    """Save a clip as a preset, which `preset` fits to other characters."""
    from charactergan.character.poses_file import read_timed_poses
    from charactergan.model.info import read_info
    from charactergan.motion.between import played
    from charactergan.motion.presets.figure import KINDS
    from charactergan.motion.presets.measuring import move_of
    from charactergan.motion.presets.move_file import write_move
    from charactergan.motion.presets.rigging import figure_of

    info = read_info(model)
    figure = figure_of(info.skeleton, info.rest, info.poses.values(), facing)
    keys, timing = read_timed_poses(poses, info.skeleton)
    timing = replace(timing, loop=loop or timing.loop)
    frames, timing = played(info.skeleton, list(keys.values()), timing, between)
    write_move(output, move_of(figure, frames, fps, timing.loop, timing.events), figure.kind)
    echo(f"Wrote {output}, a preset for {KINDS[figure.kind]}.")
