"""Giving an unrigged 3D mesh the motion of an animated one."""

from typing import ClassVar

import bpy
from bpy.props import BoolProperty, IntProperty, PointerProperty
from bpy.types import Context, Object, PropertyGroup

from charactergan.core.limits import MAX_SMOOTHING
from charactergan.errors import CharacterGANError
from charactergan.motion.transfer.rigged import TransferSettings
from server_bridge import calls

from .. import engine
from ..scene.characters import selected_character
from ..ui.sidebar import Section, Step, StepPanel, paragraph, shown
from ..ui.tasks import Steps, TaskOperator, draw_task
from .meshes import can_hold_meshes, meshes_of, recording_of, squared_place, surface_and_cage
from .rigging import add_action, add_rig, earlier_rig


class TransferOptions(PropertyGroup):
    source: PointerProperty(
        name="Animated", description="The mesh whose motion is taken", type=Object, poll=can_hold_meshes
    )
    target: PointerProperty(
        name="Unrigged",
        description="The mesh that gets an armature, with all that is parented to it",
        type=Object,
        poll=can_hold_meshes,
    )
    smoothing: IntProperty(
        name="Smoothing",
        description="How many frames on either side each pose is averaged with",
        default=TransferSettings.smoothing // 2,
        min=0,
        max=MAX_SMOOTHING // 2,
        options=set(),
    )
    find_axes: BoolProperty(
        name="Find Up and Front",
        description="Work out which way each mesh stands, or else take Z as up and -Y as its front",
        default=True,
        options=set(),
    )


class TransferMotion(TaskOperator):
    """Give the unrigged mesh an armature, vertex groups, and the animated mesh's motion as an action"""

    bl_idname = "charactergan.transfer_motion"
    bl_label = "Transfer Motion"

    def steps(self, context: Context) -> Steps:
        scene, options = context.scene, context.scene.charactergan_transfer
        if not (options.source and options.target):
            raise CharacterGANError("Choose an animated mesh and an unrigged one first")
        meshes = meshes_of(options.target, scene)
        if set(meshes) & set(meshes_of(options.source, scene)):
            raise CharacterGANError("The animated mesh and the unrigged one must be two characters")
        rig = earlier_rig(meshes)
        name, frames, recording = recording_of(options.source, scene)
        context.view_layer.update()
        place = rig.matrix_world.copy() if rig else squared_place(options.target.matrix_world)
        target, cage = surface_and_cage(options.target, scene, place)
        settings, before = TransferSettings(2 * options.smoothing + 1, options.find_axes, z_up=True), _state()
        rigged = yield from engine.run("Transferring", calls.Transfer(recording, target, cage, settings))

        context = bpy.context
        chosen = context.scene.charactergan_transfer.target
        if _state() != before:
            raise CharacterGANError("The unrigged mesh was changed meanwhile. Press Transfer Motion again")
        meshes = meshes_of(chosen, context.scene)
        rig = earlier_rig(meshes) or add_rig(context, chosen, meshes, place, rigged)
        add_action(rig, f"{chosen.name} {name}", frames, rigged.transforms)
        for warning in rigged.warnings:
            self.report({"WARNING"}, warning)
        self.report({"INFO"}, f"{rig.name} has the motion of frames {frames[0]} to {frames[-1]}")


def _state() -> list[object]:
    """What must stay as it is while the worker is at it."""
    scene = bpy.context.scene
    chosen = scene.charactergan_transfer.target
    meshes = meshes_of(chosen, scene) if chosen else []
    return [
        (mesh.session_uid, len(mesh.data.vertices), list(map(tuple, mesh.matrix_basis))) for mesh in meshes
    ]


class TransferPanel(StepPanel):
    bl_idname = "CHARACTERGAN_PT_transfer"
    bl_label = "3D Pose Transfer"
    bl_order = 2
    step = Step.ANIMATE
    bl_options: ClassVar = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return super().poll(context) and (shown.section == Section.CAPTURE or not selected_character(context))

    def draw(self, context: Context) -> None:
        layout, options = self.layout, context.scene.charactergan_transfer
        paragraph(layout, "For 3D characters on two legs, modelled in a T-pose or an A-pose.")
        for name in ("source", "target"):
            row = layout.split(factor=0.35)
            row.label(text=options.bl_rna.properties[name].name)
            row.prop(options, name, text="")
        layout.prop(options, "smoothing")
        layout.prop(options, "find_axes")
        draw_task(layout, TransferMotion.bl_idname, icon="ARMATURE_DATA")


CLASSES = (TransferOptions, TransferMotion, TransferPanel)


def register() -> None:
    bpy.types.Scene.charactergan_transfer = PointerProperty(type=TransferOptions)


def unregister() -> None:
    del bpy.types.Scene.charactergan_transfer
