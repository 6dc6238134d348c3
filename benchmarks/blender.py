"""How fast the add-on feels: `python -m benchmarks.blender [MODEL]` in a Python that has bpy.

The worker runs in CHARACTERGAN_PYTHON. With no window, uploading and drawing the picture is not counted,
and the add-on's timer is called here at the intervals that it asks for.
"""

import argparse
import importlib
import os
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from charactergan.motion.between import in_betweens
from samples.demo import PACKAGE, SAMPLES, blender_with_addon

FRAMES, MOVES, REPEATS = 48, 100, 5
FPS, CROWD_FRAMES = 24, 240


@cache
def module(name: str) -> Any:
    return importlib.import_module(f"{PACKAGE}.{name}")


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def show(name: str, seconds: Sequence[float]) -> None:
    median, slow = np.percentile(seconds, [50, 95]) * 1000
    print(f"{name:<44}{median:>10.1f}{slow:>10.1f}{len(seconds):>7}", flush=True)


def resident_megabytes(pid: int) -> float:
    return int(os.popen(f"ps -o rss= -p {pid}").read()) / 1024


class Bench:
    def __init__(self, bpy: Any, model: Path) -> None:
        self.bpy, self.scene, self.engine = bpy, bpy.context.scene, module("engine")
        bpy.ops.charactergan.add_character(filepath=str(model))
        self.character = module("characters").active_character(bpy.context)
        info = self.character.info
        self.poses = in_betweens(info.skeleton, list(info.poses.values()), 5, False)[:FRAMES]
        for frame, pose in enumerate(self.poses, 1):
            module("rig.posing").apply_pose(self.character, pose, key_at=frame)
        self.scene.frame_end = len(self.poses)
        self.empty = self.character.settings.keypoints[list(info.skeleton.parents())[-1]].target

    def request(self, index: int) -> None:
        character = self.character
        job = {"model": character.model, "pose": self.poses[index], "settings": character.render_settings}
        self.engine.answer(self.engine.ask("render", **job))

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

    def scrub(self, frame: int) -> float:
        return self.until_shown(lambda: self.scene.frame_set(frame))[0]

    def restart(self) -> float:
        self.engine.stop()
        return timed(lambda: self.request(0))

    def bake(self) -> float:
        """In a worker that has drawn none of these frames."""
        self.restart()
        self.character.settings.bake.image = None
        with tempfile.TemporaryDirectory() as folder:
            seconds = timed(lambda: self.bpy.ops.charactergan.bake(directory=folder))
        self.character.settings.bake.image = None
        return seconds / len(self.poses)


def crowd(model: Path, count: int) -> None:
    """Each character is in another pose, and no pose comes twice, so every picture has to be drawn."""
    with blender_with_addon() as bpy:
        scene, live, watch = bpy.context.scene, module("preview.live"), module("preview.watch")
        for number in range(count):
            bpy.ops.charactergan.add_character(filepath=str(model))
            character = module("characters").active_character(bpy.context)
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
        print(f"Main thread held per change of frame: {np.median(held) * 1000:.1f} ms")
        print(f"From stopping to all at full size: {time.perf_counter() - stopped:.1f} s")


def main(model: Path, scrubs: int) -> None:
    with blender_with_addon() as bpy:
        bench = Bench(bpy, model)
        frames, canvas = range(1, len(bench.poses) + 1), bench.character.info.canvas
        bakes = [bench.bake() for _ in range(REPEATS)]
        print(f"\n{model.name}, {canvas.width} x {canvas.height}, Blender {bpy.app.version_string}")
        print(f"{'milliseconds':<44}{'median':>10}{'95th':>10}{'runs':>7}")
        show("From starting the worker to its first frame", [bench.restart() for _ in range(REPEATS)])
        show("A frame, through the pipe", [timed(lambda: bench.request(f - 1)) for f in frames])  # noqa: B023
        show("Bake, per frame, writing included", bakes)
        show("Playing a clip, first time, per frame", [bench.scrub(frame) for frame in frames])
        show("Playing a clip, second time, per frame", [bench.scrub(frame) for frame in frames])
        delays, held = zip(*(bench.move(step) for step in range(MOVES)), strict=True)
        show("From moving an empty to new pixels", delays)
        show("Main thread held per update", held)
        for step in range(1, scrubs + 1):
            bench.move(MOVES + step)
            if step % max(scrubs // 10, 1) == 0:
                blender, worker = map(resident_megabytes, (os.getpid(), bench.engine.worker().pid))
                print(
                    f"After {step} more moves: Blender {blender:.0f} MB, worker {worker:.0f} MB", flush=True
                )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", type=Path, default=SAMPLES / "pip.safetensors")
    parser.add_argument("--scrubs", type=int, default=0, help="also watch memory over this many moves")
    parser.add_argument("--crowd", type=int, help="instead, play this many characters in one scene")
    arguments = parser.parse_args()
    if arguments.crowd:
        crowd(arguments.model.resolve(), arguments.crowd)
    else:
        main(arguments.model.resolve(), arguments.scrubs)
