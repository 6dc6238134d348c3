"""`charactergan compare`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from charactergan.commands.options import FixOption, FpsOption, ModelArgument, RefineOption
from charactergan.commands.progress import progress_bar
from charactergan.core.files import head_of, require_replaceable
from charactergan.core.limits import MAX_FPS
from charactergan.errors import CharacterGANError, require_range

TITLE = b"<title>Before and after</title>"


def compare(
    model: ModelArgument,
    poses: Annotated[list[Path], Option(metavar="POSES.csv", help="A clip; may be repeated.")],
    output: Annotated[Path, Option("--output", "-o", metavar="PAGE.html", help="For a browser.")],
    version: Annotated[int | None, Option(help="The one to compare with. Default: the one before.")] = None,
    fps: FpsOption = 24,
    fix: FixOption = True,
    refine: RefineOption = False,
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
    require_replaceable(output, "comparison", lambda page: TITLE in head_of(page, 256))

    from charactergan.rendering.comparison import write_comparison
    from charactergan.rendering.renderer import Renderer
    from charactergan.rendering.sequence import SequenceRenderer

    settings = RenderSettings(fix=fix, refine=refine)
    sequences = {number: SequenceRenderer(Renderer.load(path), settings) for number, path in pair.items()}
    with progress_bar("Drawing") as report:
        verdicts = write_comparison(output, sequences, skeleton, clips, fps, report)
    print(*verdicts, f"Wrote {output}", sep="\n")
