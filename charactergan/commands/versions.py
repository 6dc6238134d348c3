"""`charactergan versions` and `charactergan compare`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from charactergan.commands.progress import progress_bar
from charactergan.errors import CharacterGANError, require_range
from charactergan.limits import MAX_FPS

ModelArgument = Annotated[Path, Argument(help="A trained model.")]


def versions(
    model: ModelArgument,
    use: Annotated[int | None, Option(help="Make this version the model. The present one is kept.")] = None,
) -> None:
    """List the models that training replaced, or go back to one."""
    from charactergan.model.info import read_info
    from charactergan.model.versions import trained_at, use_version, versions_of

    if not versions_of(model):
        read_info(model)  # says why
    if use is not None:
        use_version(model, use)
    for number, path in versions_of(model).items():
        print(f"{'*' if path == model else ' '} {number:>3}  {trained_at(path)}  {path}")


def compare(
    model: ModelArgument,
    poses: Annotated[list[Path], Option(metavar="POSES.csv", help="A clip; may be repeated.")],
    output: Annotated[Path, Option("--output", "-o", metavar="PAGE.html", help="For a browser.")],
    version: Annotated[int | None, Option(help="The one to compare with. Default: the one before.")] = None,
    fps: Annotated[float, Option(help="Frames a second.")] = 24,
    fix: Annotated[bool, Option(help="Pull runaway keypoints' neighbours along.")] = True,
    refine: Annotated[bool, Option(help="Sharpen with patches of the drawings.")] = False,
) -> None:
    """Show each clip before and after training on."""
    from charactergan.character.poses_file import read_poses
    from charactergan.model.info import read_info
    from charactergan.model.versions import compared_versions
    from charactergan.rendering.frame import RenderSettings

    require_range("frame rate", fps, 0.1, MAX_FPS)
    skeleton, pair = read_info(model).skeleton, compared_versions(model, version)
    clips = {str(path): list(read_poses(path, skeleton).values()) for path in poses}
    if output.suffix.lower() != ".html":
        raise CharacterGANError(f"{output}: the comparison is a web page. Name a file such as changes.html.")

    from charactergan.rendering.comparison import write_comparison
    from charactergan.rendering.reel import Reel
    from charactergan.rendering.renderer import Renderer

    settings = RenderSettings(fix=fix, refine=refine)
    reels = {number: Reel(Renderer.load(path), settings) for number, path in pair.items()}
    with progress_bar("Drawing") as report:
        verdicts = write_comparison(output, reels, skeleton, clips, fps, report)
    print(*verdicts, f"Wrote {output}", sep="\n")
