"""Adding, choosing, copying and mending characters."""

from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Event, Operator, Scene

from charactergan.character.labels import require_poses_output
from charactergan.character.poses_file import write_poses
from charactergan.errors import CharacterGANError

from .. import engine
from ..locations import SAMPLE, SAMPLE_MODEL
from ..preview import live, watch
from ..rig.empties import attach_empties
from ..rig.plane_motion import with_plane_motion
from ..rig.sampling import sample_poses, scene_frames
from ..scene.characters import active_character, all_characters
from ..scene.duplicates import duplicate
from ..scene.paths import PATH_OPTIONS, absolute
from ..scene.properties import Clip
from ..scene.selection import select_only
from ..ui.tasks import ReportingOperator, browse_unless
from .adding import add_character, keyframe_file

SAMPLE_CLIPS = {"walk": True, "jump": False, "wave": True, "attack": False}  # and whether each loops


def report_new_clip(operator: Operator, scene: Scene, clip: Clip) -> None:
    """The scene's range grows to hold one that is on the timeline."""
    if clip.action:
        operator.report({"INFO"}, f"Keyframed the action {clip.action.name}")
    else:
        operator.report({"INFO"}, f"Keyframed frames {clip.start} to {clip.end}")
        scene.frame_end = max(scene.frame_end, clip.end)


class CharacterOperator(ReportingOperator):
    """Brings the preview up to date afterwards. In the background it also waits for it."""

    def execute(self, context: Context) -> set[str]:
        outcome = super().execute(context)
        if "FINISHED" in outcome:
            watch.refresh(context)
            for problem in {live.view_of(character).problem for character in all_characters(context.scene)}:
                if problem:
                    self.report({"WARNING"}, problem)
        return outcome


class FileOperator(CharacterOperator):
    filepath: StringProperty(name="File", subtype="FILE_PATH", options=PATH_OPTIONS)

    def invoke(self, context: Context, event: Event) -> set[str]:
        return browse_unless(self.filepath, self, context)


class AddCharacter(FileOperator):
    """Add a trained character: a plane that shows it, and an empty for each keypoint"""

    bl_idname = "charactergan.add_character"
    bl_label = "Add Character"

    filter_glob: StringProperty(default="*.safetensors", options={"HIDDEN"})
    set_up_scene: BoolProperty(
        name="Set Up Scene",
        description="For the scene's first character, set the camera, resolution and colors to match it",
        default=True,
    )

    def act(self, context: Context) -> None:
        add_character(context, absolute(self.filepath), self.set_up_scene)


class AddSample(CharacterOperator):
    """Add Pip, with a walk, a jump, a wave and an attack to play with"""

    bl_idname = "charactergan.add_sample"
    bl_label = "Add Sample"

    def act(self, context: Context) -> None:
        scene, alone = context.scene, not all_characters(context.scene)
        character, start = add_character(context, SAMPLE_MODEL, set_up=True), scene.frame_start
        for name, loop in SAMPLE_CLIPS.items():
            start = keyframe_file(character, scene, SAMPLE / "clips" / f"{name}.csv", start, loop).end + 1
        if alone:
            scene.frame_end = start - 1


class ImportPoses(FileOperator):
    """Keyframe a poses file as a new clip, one pose a frame"""

    bl_idname = "charactergan.import_poses"
    bl_label = "Import Poses"

    filter_glob: StringProperty(default="*.csv", options={"HIDDEN"})
    loop: BoolProperty(name="Loop")
    replace: BoolProperty(
        name="Replace Keyframes",
        description="Start at the current frame even if clips or keyframes are there, instead of after them",
        options={"SKIP_SAVE"},
    )

    def act(self, context: Context) -> None:
        character, scene = active_character(context), context.scene
        start = scene.frame_current if self.replace else None
        report_new_clip(
            self, scene, keyframe_file(character, scene, absolute(self.filepath), start, self.loop)
        )


class ExportPoses(FileOperator):
    """Write the pose of every frame in the scene's range to a poses file"""

    bl_idname = "charactergan.export_poses"
    bl_label = "Export Poses"

    filter_glob: StringProperty(default="*.csv", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    def act(self, context: Context) -> None:
        character, frames = active_character(context), scene_frames(context.scene)
        path = absolute(self.filepath)
        if path.suffix.lower() != ".csv":
            raise CharacterGANError(f"{path}: the name of a poses file must end in .csv")
        require_poses_output(path)
        sampled = sample_poses(character, context.scene, frames)
        poses = zip(frames, with_plane_motion(character, context.scene, frames, sampled), strict=True)
        write_poses(path, character.info.skeleton, {f"{path.stem}_{frame:04}": pose for frame, pose in poses})


class ChangeModel(FileOperator):
    """Draw this character with another model, or find one that was moved. Keyframes are kept"""

    bl_idname = "charactergan.change_model"
    bl_label = "Change Model"

    filter_glob: StringProperty(default="*.safetensors", options={"HIDDEN"})

    def act(self, context: Context) -> None:
        character = active_character(context)
        character.use_model(absolute(self.filepath))
        attach_empties(character)


class RestoreKeypoints(CharacterOperator):
    """Give each keypoint whose object or bone is gone its empty back, with its keyframes"""

    bl_idname = "charactergan.restore_keypoints"
    bl_label = "Restore Keypoints"

    def act(self, context: Context) -> None:
        character = active_character(context)
        if (armature := character.settings.armature) and not armature.users_collection:
            character.settings.armature = None
        character.learn_looks()
        attach_empties(character)


class DuplicateCharacter(CharacterOperator):
    """Copy the character with its rig and keyframes"""

    bl_idname = "charactergan.duplicate"
    bl_label = "Duplicate Character"

    def act(self, context: Context) -> None:
        duplicate(context, active_character(context))


class SelectCharacter(ReportingOperator):
    """Work on this character. Move or scale its plane to place it in the scene"""

    bl_idname = "charactergan.select"
    bl_label = "Select Character"

    character: StringProperty(name="Character")

    def act(self, context: Context) -> None:
        select_only(context, active_character(context, self.character).plane)


class UpdatePreview(CharacterOperator):
    """Draw the characters again, with a new worker if the last one failed"""

    bl_idname = "charactergan.update_preview"
    bl_label = "Try Again"

    def act(self, context: Context) -> None:
        if any(view.channel.problem for view in live.views.values()):
            engine.stop()
            live.views.clear()


CLASSES = (
    AddCharacter,
    AddSample,
    ImportPoses,
    ExportPoses,
    ChangeModel,
    RestoreKeypoints,
    DuplicateCharacter,
    SelectCharacter,
    UpdatePreview,
)
