"""Adding pictures to a character's folder and model."""

import math
from contextlib import suppress
from functools import partial
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import Context, Event, OperatorFileListElement

from charactergan.character.attachments.table import Cells
from charactergan.core.skeleton import Skeleton
from charactergan.core.switches import FRAME
from charactergan.errors import CharacterGANError
from server_bridge import calls

from ..preview import watch
from ..rig.reading import read_pose
from ..rig.switches import key_stretch, show_state
from ..scene.characters import Character, active_character, selected_character
from ..scene.paths import PATH_OPTIONS, absolute
from ..scene.properties import BARE_STATE
from ..ui.tasks import USERS_ERRORS, Steps, TaskOperator, browse_unless
from .steps import attach

ONCE = {"SKIP_SAVE"}
GRIP_HELP = "In the picture's pixels. Left alone, the grip is near the bottom"


def names_menu(name: str, description: str, names: Any) -> Any:
    """A text with suggestions from the model, which scripts can still set to anything."""

    def search(operator: Any, context: Context, text: str) -> list[str]:
        return list(names(character.info)) if (character := selected_character(context)) else []

    return StringProperty(name=name, description=description, search=search, options=ONCE)


class UpdateAttachments(TaskOperator):
    """Read the folder's patches, props and drawn frames again, after painting on them"""

    bl_idname = "charactergan.update_attachments"
    bl_label = "Update Attachments"

    def steps(self, context: Context) -> Steps:
        yield from attach(context, partial(calls.Attach, rows=[]))
        watch.refresh(bpy.context)


class AddPictures(TaskOperator):
    filepath: StringProperty(name="File", subtype="FILE_PATH", options=PATH_OPTIONS)
    files: CollectionProperty(type=OperatorFileListElement, options=ONCE | {"HIDDEN"})
    filter_image: BoolProperty(default=True, options={"HIDDEN"})
    filter_folder: BoolProperty(default=True, options={"HIDDEN"})
    state: StringProperty(name="State", description="If empty, each file's own name", options=ONCE)

    def invoke(self, context: Context, event: Event) -> set[str]:
        if not self.filepath and (character := selected_character(context)):
            with suppress(*USERS_ERRORS):  # the steps will say what is wrong
                self.suggest(character.info.skeleton)
        return browse_unless(self.filepath, self, context)

    def suggest(self, skeleton: Skeleton) -> None:
        """Fill in what the file browser must not be left without."""

    def cells(self, context: Context) -> tuple[str, Cells]:
        """The switch, and what else the rows of attachments.csv say."""
        raise NotImplementedError

    def show(self, character: Character, switch: str, state: str) -> None:
        show_state(character, switch, state)

    def steps(self, context: Context) -> Steps:
        path, (switch, cells) = absolute(self.filepath), self.cells(context)
        paths = [path if len(self.files) < 2 else path.parent / file.name for file in self.files] or [path]
        if self.state and len(paths) > 1:
            raise CharacterGANError("Several files cannot be one state. Leave State empty to use their names")
        rows = [cells | {"label": f"{switch}:{self.state}", "file": str(path)} for path in paths]
        character, added = yield from attach(context, partial(calls.Attach, rows=rows))
        self.show(character, *added[0][:2])
        watch.refresh(bpy.context)
        self.report({"INFO"}, f"Added {', '.join(state for _, state, _ in added)} to {added[0][0]}")


class AddPatch(AddPictures):
    """Add states of a mouth, eyes or a hand: each one drawing repainted, or only the layer painted over it"""

    bl_idname = "charactergan.add_patch"
    bl_label = "Add Patches"

    switch: names_menu("Switch", "Such as Mouth or Eyes", lambda info: _switches(info, "patch"))
    drawing: names_menu("Painted Over", "Needed for a layer alone", lambda info: info.poses)
    keypoint: names_menu(
        "Rides On", "If empty, the part that was painted over", lambda info: info.skeleton.keypoints
    )

    def suggest(self, skeleton: Skeleton) -> None:
        self.switch = self.switch or "Mouth"

    def cells(self, context: Context) -> tuple[str, Cells]:
        if not self.switch:
            raise CharacterGANError("Name the switch that the patches are states of, such as Mouth")
        return self.switch, {"kind": "patch", "drawing": self.drawing, "keypoint": self.keypoint}


class AddProp(AddPictures):
    """Add rigid pictures, such as a sword, to a keypoint. The props of one switch take each other's place"""

    bl_idname = "charactergan.add_prop"
    bl_label = "Add Props"

    switch: names_menu("Switch", "Such as Weapon; if empty, Prop", lambda info: _switches(info, "prop"))
    keypoint: names_menu(
        "Held By", "The keypoint that its grip lies on", lambda info: info.skeleton.keypoints
    )
    drawing: names_menu(
        "Painted Over", "If it is a layer over a drawing, held as it is there", lambda info: info.poses
    )
    grip_x: FloatProperty(name="Grip X", description=f"From the left. {GRIP_HELP}", step=100, options=ONCE)
    grip_y: FloatProperty(name="Grip Y", description=f"From the top. {GRIP_HELP}", step=100, options=ONCE)
    turn: FloatProperty(name="Turn", description="Makes the picture point up", subtype="ANGLE", options=ONCE)

    def suggest(self, skeleton: Skeleton) -> None:
        hands = zip(
            ("hand" in k.lower() for k in skeleton.keypoints),
            skeleton.layers,
            skeleton.keypoints,
            strict=True,
        )
        self.keypoint = self.keypoint or max(hands)[-1]

    def cells(self, context: Context) -> tuple[str, Cells]:
        cells = {"kind": "prop", "keypoint": self.keypoint, "drawing": self.drawing}
        numbers = {"turn": math.degrees(self.turn)} if self.turn else {}
        if self.properties.is_property_set("grip_x") or self.properties.is_property_set("grip_y"):
            numbers |= {"x": self.grip_x, "y": self.grip_y}
        return self.switch or "Prop", cells | {name: f"{number:.2f}" for name, number in numbers.items()}


class AddDrawnFrame(AddPictures):
    """Show a picture, exactly as it is, in place of this frame. It is not used in training"""

    bl_idname = "charactergan.add_drawn_frame"
    bl_label = "Add Drawn Frame"

    length: IntProperty(name="Frames", description="0 adds it with no keyframe", default=1, min=0, max=10_000)
    follow: BoolProperty(name="Follow the Body", description="Move with it, from where it is at this frame")

    def cells(self, context: Context) -> tuple[str, Cells]:
        character, self._frame = active_character(context), context.scene.frame_current
        if not self.follow:
            return FRAME, {"kind": "frame"}
        info, pose = character.info, read_pose(character, context.evaluated_depsgraph_get())
        keypoint = info.skeleton.keypoints[index := pose.anchor(info.skeleton)]
        x, y = (pose.flipped(info.canvas.width / 2) if pose.mirrored else pose).points[index]
        return FRAME, {"kind": "frame", "keypoint": keypoint, "x": f"{x:.2f}", "y": f"{y:.2f}"}

    def show(self, character: Character, switch: str, state: str) -> None:
        if self.length:
            key_stretch(character, switch, state, range(self._frame, self._frame + self.length))


class PaintOverFrame(TaskOperator):
    """Save this frame as a drawn frame and keyframe it here, to paint over. It is not used in training"""

    bl_idname = "charactergan.paint_over_frame"
    bl_label = "Paint Over This Frame"

    def steps(self, context: Context) -> Steps:
        character, frame = active_character(context), context.scene.frame_current
        pose, settings = read_pose(character, context.evaluated_depsgraph_get()), character.render_settings
        stem = f"drawn_{frame:04}"
        character, added = yield from attach(
            context, partial(calls.AttachFrame, pose=pose, settings=settings, stem=stem)
        )
        switch, state, path = added[0]
        key_stretch(character, switch, state, range(frame, frame + 1))
        watch.refresh(bpy.context)
        self.report({"INFO"}, f"Paint over {path}, then press Update")


class RemoveAttachment(TaskOperator):
    """Take this picture out of the model. Its file stays, and its keyframes show nothing"""

    bl_idname = "charactergan.remove_attachment"
    bl_label = "Remove Picture"

    switch: StringProperty(name="Switch", options=ONCE)
    state: StringProperty(name="State", options=ONCE)

    def invoke(self, context: Context, event: Event) -> set[str]:
        title = f"Remove {self.state} from {self.switch}?"
        return context.window_manager.invoke_confirm(self, event, title=title, confirm_text="Remove")

    def steps(self, context: Context) -> Steps:
        character, _ = yield from attach(context, partial(calls.Detach, switch=self.switch, state=self.state))
        look = character.looks_owner.charactergan.switches.get(self.switch)
        if look and look.state == self.state:
            look.state = BARE_STATE
        watch.refresh(bpy.context)


def _switches(info: Any, kind: str) -> list[str]:
    return [switch.name for switch in info.skeleton.switches if switch.kind == kind]


CLASSES = (UpdateAttachments, AddPatch, AddProp, AddDrawnFrame, PaintOverFrame, RemoveAttachment)
