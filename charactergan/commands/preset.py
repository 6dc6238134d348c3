"""`charactergan preset`"""

from typing import Annotated

from typer import Argument, Option, echo

from charactergan.commands.options import FpsOption, ModelArgument, PosesOutput
from charactergan.motion.capture import Facing


def preset(
    model: ModelArgument,
    name: Annotated[str, Argument(help="idle, walk, run, jump, attack, hurt, death...")],
    output: PosesOutput,
    fps: FpsOption = 24,
    speed: Annotated[float, Option(help="2 plays it twice as fast.")] = 1,
    stride: Annotated[float, Option(help="How far the feet go.")] = 1,
    bounce: Annotated[float, Option(help="How far the body rises, sinks and squashes.")] = 1,
    energy: Annotated[float, Option(help="How far arms, spine and head swing.")] = 1,
    lean: Annotated[float, Option(help="Degrees further forward.")] = 0,
    root_motion: Annotated[bool, Option("--root-motion", help="Walk or run across the picture.")] = False,
    facing: Annotated[Facing | None, Option(help="Of the drawings. Default: worked out.")] = None,
) -> None:
    """Fit a ready-made move to a character, as a pose for each frame."""
    from charactergan.character.poses_file import by_frame, write_poses
    from charactergan.character.timing import Timing
    from charactergan.model.info import read_info
    from charactergan.motion.presets.anatomy import figure_of
    from charactergan.motion.presets.catalogue import move_called
    from charactergan.motion.presets.figure import KINDS
    from charactergan.motion.presets.performing import Style, perform

    style, info = Style(speed, stride, bounce, energy, lean), read_info(model)
    figure = figure_of(info.skeleton, info.rest, info.poses.values(), facing)
    clip = perform(move_called(name, figure.kind), figure, fps, style, root_motion)
    write_poses(output, info.skeleton, by_frame(clip.poses), Timing(clip.loop, clip.events))
    echo(f"Wrote {'a loop of ' * clip.loop}{len(clip.poses)} poses of {KINDS[figure.kind]} to {output}.")
    if clip.ground_speed and not root_motion:
        echo(f"Its feet stay planted if the game moves it {clip.ground_speed:.0f} pixels a second.")
