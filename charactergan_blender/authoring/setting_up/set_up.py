"""The Set Up button and its panel."""

from collections.abc import Generator
from pathlib import Path
from typing import ClassVar

import bpy
from bpy.props import BoolProperty
from bpy.types import Context, UILayout

from charactergan.errors import CharacterGANError
from server_bridge import calls
from server_bridge.process import engine_environment

from ... import engine
from ...locations import ENGINE, SAMPLE_MODEL
from ...preferences import chosen_interpreter, interpreter, processor_only
from ...ui.failures import draw_failure, remembering_failure, saying_why_not
from ...ui.sidebar import Step, StepPanel, draw_way_to, paragraph, show_step, shown
from ...ui.tasks import Progress, Steps, TaskOperator, draw_task, running
from ..child import started
from .installer import build_environment, lacks_libraries
from .readiness import forget, readiness
from .sample import RemoveSample, draw_sample
from .sources import NVIDIA, build_for_this_machine, has_nvidia_card, uses_mirror

LIBRARIES_SHARE = 0.9  # of the progress bar


class SetUp(TaskOperator):
    """Download the engine that draws and trains. Blender's own Python is left as it is"""

    bl_idname = "charactergan.set_up"
    bl_label = "Set Up"
    bl_options: ClassVar = set()

    nvidia: BoolProperty(name="For the NVIDIA Card", options={"SKIP_SAVE"})

    def steps(self, context: Context) -> Steps:
        with remembering_failure(SetUp.bl_idname):
            try:
                works = bool(chosen_interpreter()) or (yield from _works())
                if not works or lacks_libraries():
                    _require_online_access()
                    engine.stop()
                    build = NVIDIA if self.nvidia else build_for_this_machine()
                    yield from build_environment(build, LIBRARIES_SHARE, add=works or lacks_libraries())
                span = (LIBRARIES_SHARE, LIBRARIES_SHARE)
                yield from engine.run("Drawing a frame", calls.Device(SAMPLE_MODEL), span)
                yield from self._fetch_backbone()
            finally:
                forget()
            if shown.step == Step.SET_UP:
                show_step(Step.IMPORT)
            try:
                yield from _rehearse()
            except CharacterGANError:
                show_step(Step.SET_UP)
                raise
        self.report({"INFO"}, "Ready")

    def _fetch_backbone(self) -> Steps:
        """All else works without it, and the first proposal tries again."""
        try:
            if bpy.app.online_access:
                span = (LIBRARIES_SHARE, LIBRARIES_SHARE)
                yield from engine.run("Downloading the keypoint finder", calls.FetchBackbone(), span)
        except CharacterGANError as error:
            self.report({"WARNING"}, str(error))


def _works() -> Generator[Progress, None, bool]:
    try:
        yield from engine.run("Checking", calls.Device(SAMPLE_MODEL), (0, 0))
    except CharacterGANError:
        return False
    return True


def _rehearse() -> Steps:
    """Compiles the training code, in a process of its own: the worker can draw the sample meanwhile."""
    command: list[str | Path] = [engine.required_interpreter(), "-m", "charactergan", "doctor"]
    with started(command, engine_environment(ENGINE, processor_only())) as child:
        while child.running:
            yield Progress("Trying out training", LIBRARIES_SHARE)
        child.raise_failure("Trying out training")


def _require_online_access() -> None:
    if not bpy.app.online_access:
        raise CharacterGANError("Set Up has to download, but Blender's Allow Online Access is off.")


class SetUpPanel(StepPanel):
    bl_idname = "CHARACTERGAN_PT_set_up"
    bl_label = "Set Up"
    step = Step.SET_UP

    def draw(self, context: Context) -> None:
        layout = self.layout
        if SetUp.bl_idname in running:
            draw_task(layout, SetUp.bl_idname)
            paragraph(layout, "You can go on using Blender meanwhile.")
            return
        draw_failure(layout, SetUp.bl_idname)
        if interpreter() is None:
            _draw_offer(layout, context)
        elif (state := readiness()) is None:
            layout.label(text="Starting the engine...", icon="TIME")
        elif state.problem:
            paragraph(layout, state.problem, "ERROR")
            if chosen_interpreter():
                paragraph(layout, "Mend that Python, or clear it in the add-on's preferences.")
                layout.operator(SetUp.bl_idname, text="Check Again")
            else:
                _draw_offer(layout, context)
        else:
            paragraph(layout, f"Ready, on {state.device}", "CHECKMARK")
            if lacks_libraries():
                paragraph(layout, "This release needs a few more libraries for what is new in it.", "INFO")
                _draw_button(layout, context)
            draw_way_to(layout, Step.IMPORT, "Bring In a Drawing")
            draw_sample(layout, context.scene)


def _draw_offer(layout: UILayout, context: Context) -> None:
    with saying_why_not(layout):
        build = build_for_this_machine()
        download, disk = (size / 1000 for size in (build.download, build.unpacked))
        paragraph(
            layout,
            f"Downloads the engine for {build.title}, once: "
            f"about {download:.1f} GB, and {disk:.1f} GB on disk."
            + (" It comes from your mirror, whose sizes may differ." if uses_mirror() else ""),
        )
        _draw_button(layout, context)
        if has_nvidia_card() and bpy.app.online_access:
            paragraph(layout, "Your graphics card can speed up Refine, but not training or other frames.")
            text = f"Set Up for It ({NVIDIA.download / 1000:.0f} GB)"
            layout.operator(SetUp.bl_idname, text=text).nvidia = True


def _draw_button(layout: UILayout, context: Context) -> None:
    if not bpy.app.online_access:
        if bpy.app.online_access_override:
            paragraph(layout, "Blender was started in offline mode.", "INTERNET_OFFLINE")
        else:
            paragraph(layout, "Blender is offline. First tick:", "INTERNET_OFFLINE")
            layout.prop(context.preferences.system, "use_online_access")
    row = layout.row()
    row.enabled, row.scale_y = bpy.app.online_access, 1.4
    row.operator(SetUp.bl_idname, text="Download and Set Up", icon="IMPORT")


CLASSES = (SetUp, RemoveSample, SetUpPanel)
unregister = forget
