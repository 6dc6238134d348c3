"""The `charactergan` program."""

import sys

import typer

from charactergan.commands.animate import animate
from charactergan.commands.attach import attach
from charactergan.commands.check import check
from charactergan.commands.compare import compare
from charactergan.commands.doctor import doctor
from charactergan.commands.evaluate import evaluate
from charactergan.commands.follow import follow
from charactergan.commands.import_ import import_
from charactergan.commands.lipsync import lipsync
from charactergan.commands.motion import motion
from charactergan.commands.outputs import sparing_inputs
from charactergan.commands.parts import parts, repaint, skin
from charactergan.commands.preset import preset, save_preset
from charactergan.commands.propose import propose
from charactergan.commands.render import render
from charactergan.commands.rig import rig
from charactergan.commands.sheet import sheet
from charactergan.commands.suggest import suggest
from charactergan.commands.train import train
from charactergan.commands.transfer import transfer
from charactergan.commands.versions import versions
from charactergan.core.runtime import missing_runtime
from charactergan.errors import CharacterGANError

CURE = "Install CharacterGAN again."

app = typer.Typer(
    help="Animate a 2D character from a few drawings.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    import_,
    propose,
    check,
    train,
    attach,
    parts,
    repaint,
    skin,
    render,
    animate,
    sheet,
    rig,
    preset,
    save_preset,
    motion,
    transfer,
    follow,
    lipsync,
    versions,
    compare,
    suggest,
    evaluate,
    doctor,
):
    app.command(command.__name__.rstrip("_").replace("_", "-"))(sparing_inputs(command))


def main() -> None:
    # Into a file or a pipe, Windows writes its own code page, which lacks most names' letters.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except (CharacterGANError, OSError) as error:
        sys.exit(f"Error: {missing_runtime(error) or error}")
    except ImportError as error:
        sys.exit(f"Error: {missing_runtime(error) or f'A library does not load ({error}). {CURE}'}")
