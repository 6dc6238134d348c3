"""How fast the add-on feels: `python -m benchmarks.blender [MODEL]` in a Python that has bpy.

The worker runs in CHARACTERGAN_PYTHON. With no window, uploading and drawing the picture is not counted,
and the add-on's timer is called here at the intervals that it asks for.
"""

import argparse
import importlib
import os
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.table import heading, row, timed
from charactergan.core.pose import Pose
from charactergan.motion.between import in_betweens
from charactergan.rendering.frame import Frame
from samples.demo import PACKAGE, SAMPLES, blender_with_addon
from server_bridge.calls import Render

FRAMES, MOVES, REPEATS = 48, 100, 3
BURST = 20  # scrubs with no time for the worker between them
FPS, CROWD_FRAMES = 60, 480


@cache
def module(name: str) -> Any:
    return importlib.import_module(f"{PACKAGE}.{name}")


def resident_megabytes(pid: int) -> float:
    return int(os.popen(f"ps -o rss= -p {pid}").read()) / 1024


class Bench:
    def __init__(self, bpy: Any, model: Path) -> None:
        self.bpy, self.scene, self.engine = bpy, bpy.context.scene, module("engine")
        bpy.ops.charactergan.add_character(filepath=str(model))
        self.character = module("scene.characters").active_character(bpy.context)
        info = self.character.info
        self.poses = in_betweens(info.skeleton, list(info.poses.values()), 5, False)[:FRAMES]
        for frame, pose in enumerate(self.poses, 1):
            module("rig.posing").apply_pose(self.character, pose, key_at=frame)
        self.scene.frame_end = len(self.poses)
        self.empty = self.character.settings.keypoints[list(info.skeleton.parents())[-1]].target

    def request(self, pose: Pose) -> Frame:
        call = Render(self.character.model, pose, self.character.render_settings)
        return self.engine.answer(self.engine.ask(call))

    def until_shown(self, edit: Callable[[], object]) -> tuple[float, float]:
        """The time until the new pixels are in the image, and how much of it the main thread was held."""
        start, held = time.perf_counter(), timed(edit)
        while module("preview.live").waiting():
            time.sleep(module("preview.watch").BUSY_SECONDS)
            held += timed(module("preview.watch").tick)
        held += timed(self.bpy.context.view_layer.update)
        return time.perf_counter() - start, held

    def move(self, step: int) -> tuple[float, float]:
        """Round and round in a small circle, never through the same pose twice."""
        self.empty.location.x += 0.004 * np.cos(step / 5)
        self.empty.location.z += 0.004 * np.sin(step / 5)
        return self.until_shown(self.bpy.context.view_layer.update)

    def scrub(self, moment: float) -> float:
        return self.until_shown(lambda: self.go_to(moment))[0]

    def go_to(self, moment: float) -> None:
        self.scene.frame_set(int(moment), subframe=moment % 1)

    def shows_its_pose(self) -> bool:
        """Once at rest, against a frame that the worker draws afresh."""
        while (pause := module("preview.watch").tick()) < module("preview.watch").IDLE_SECONDS:
            time.sleep(pause)
        pose = module("rig.reading").read_pose(self.character, self.bpy.context.evaluated_depsgraph_get())
        image, expected = self.character.settings.preview, self.request(pose).pixels
        shown = np.rint(np.array(image.pixels[:]) * 255).reshape(-1, image.size[0], 4)[::-1]
        return np.array_equal(shown[shown[..., 3] > 0], expected[expected[..., 3] > 0])

    def restart(self) -> float:
        self.engine.stop()
        return timed(lambda: self.request(self.character.info.rest))

    def bake(self) -> float:
        self.character.settings.bake.image = None
        with tempfile.TemporaryDirectory() as folder:
            seconds = timed(lambda: self.bpy.ops.charactergan.bake(directory=folder))
        self.character.settings.bake.image = None
        return seconds / len(self.poses)

    def export(self) -> float:
        with tempfile.TemporaryDirectory() as folder:
            seconds = timed(lambda: self.bpy.ops.charactergan.export_sheet(filepath=f"{folder}/sheet.png"))
        return seconds / len(self.poses)

    def megabytes(self) -> str:
        blender, worker = map(resident_megabytes, (os.getpid(), self.engine.worker().pid))
        return f"Blender holds {blender:.0f} MB, the worker {worker:.0f} MB"


def crowd(model: Path, count: int) -> None:
    """Each character is in another pose, and no pose comes twice, so every picture has to be drawn."""
    with blender_with_addon() as bpy:
        scene, live, watch = bpy.context.scene, module("preview.live"), module("preview.watch")
        for number in range(count):
            bpy.ops.charactergan.add_character(filepath=str(model))
            character = module("scene.characters").active_character(bpy.context)
            info = character.info
            for key, pose in enumerate(info.poses.values()):
                shifted = pose.with_points(pose.points + number)
                module("rig.posing").apply_pose(
                    character, shifted, key_at=key * CROWD_FRAMES / (len(info.poses) - 1)
                )
        bpy.ops.charactergan.update_preview()
        views, held = list(live.views.values()), []
        shown = np.zeros(count)
        start = time.perf_counter()
        while (frame := int((time.perf_counter() - start) * FPS) + 1) < CROWD_FRAMES:
            before = [view.painted for view in views]
            if frame != scene.frame_current:
                held.append(timed(lambda: scene.frame_set(frame)))
            time.sleep(watch.BUSY_SECONDS)
            watch.tick()
            shown += [view.painted is not painted for view, painted in zip(views, before, strict=True)]
        stopped, step = time.perf_counter(), views[0].channel.step
        while not all(view.channel.final for view in views):
            time.sleep(watch.tick())
        rates = shown / (stopped - start)
        print(f"\n{count} of {model.name}, {info.canvas.width} x {info.canvas.height}, played at {FPS} fps")
        print(f"Pictures a second, each: {rates.min():.1f} to {rates.max():.1f}, at 1/{step or 1} size")
        print(
            "Main thread held per change of frame: {:.1f} ms ({:.1f})".format(
                *np.percentile(held, [50, 95]) * 1000
            )
        )
        print(f"From stopping to all at full size: {time.perf_counter() - stopped:.1f} s")


def scrubbing(model: Path, count: int) -> None:
    """To moments that never repeat. Memory rises until the cache of preview frames is full."""
    with blender_with_addon() as bpy:
        bench = Bench(bpy, model)
        moments = np.random.default_rng(0).uniform(1, len(bench.poses), count)
        for done, tenth in enumerate(np.array_split(moments, 10), 1):
            for moment in tenth[:-BURST]:
                bench.scrub(moment)
            for moment in tenth[-BURST:]:
                bench.go_to(moment)
            if not bench.shows_its_pose():
                sys.exit("The last frame shown is not the last that was asked for.")
            print(f"After {done * count // 10} scrubs the right frame shows; {bench.megabytes()}", flush=True)


def main(model: Path) -> None:
    with blender_with_addon() as bpy:
        bench = Bench(bpy, model)
        frames = range(1, len(bench.poses) + 1)
        # Each in a worker that has drawn none of these frames.
        starts, bakes = zip(*((bench.restart(), bench.bake()) for _ in range(REPEATS)), strict=True)
        after_bake = bench.megabytes()
        starts += (bench.restart(),)
        export = bench.export()
        heading(f"Blender {bpy.app.version_string}, {model.stem}")
        row("From starting the worker to its first frame", starts)
        row("Bake, per frame, writing included", bakes)
        row("Export Sheet with no bake, per frame", [export])
        row("A frame, through the pipe", [timed(partial(bench.request, pose)) for pose in bench.poses])
        row("Playing a clip, first time, per frame", [bench.scrub(frame) for frame in frames])
        row("Playing a clip, second time, per frame", [bench.scrub(frame) for frame in frames])
        delays, held = zip(*(bench.move(step) for step in range(MOVES)), strict=True)
        row("From moving an empty to new pixels", delays)
        row("Main thread held per update", held)
        print(f"  After a bake, {after_bake}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", type=Path, default=SAMPLES / "pip.safetensors")
    parser.add_argument("--scrubs", type=int, help="instead, watch memory over this many scrubs")
    parser.add_argument("--crowd", type=int, help="instead, play this many characters in one scene")
    arguments = parser.parse_args()
    if arguments.crowd:
        crowd(arguments.model.resolve(), arguments.crowd)
    elif arguments.scrubs:
        scrubbing(arguments.model.resolve(), arguments.scrubs)
    else:
        main(arguments.model.resolve())
