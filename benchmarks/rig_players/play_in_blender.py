"""Renders the shots of FOLDER/job.json from FOLDER/rig.glb, with Blender's own importer."""

import json
import sys
from pathlib import Path

import bpy
from mathutils import Matrix

folder = Path(sys.argv[1])
job = json.loads((folder / "job.json").read_text())
bpy.ops.wm.read_homefile(use_empty=True)
scene = bpy.context.scene
bpy.ops.import_scene.gltf(filepath=str(folder / "rig.glb"))
(armature,) = (each for each in scene.objects if each.type == "ARMATURE")

x, z = (job["left"] + job["width"] / 2) / 100, -(job["top"] + job["height"] / 2) / 100
bpy.ops.object.camera_add(location=(x, -10, z), rotation=(1.5707963, 0, 0))
scene.camera = bpy.context.object
scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", max(job["width"], job["height"]) / 100
scene.render.resolution_x, scene.render.resolution_y = job["width"], job["height"]
scene.render.engine, scene.render.film_transparent, scene.render.dither_intensity = "CYCLES", True, 0
scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.filter_width = 4, False, 0.01
scene.cycles.transparent_max_bounces, scene.view_settings.view_transform = 64, "Standard"
for shot in job["shots"]:
    armature.animation_data.action = action = bpy.data.actions[shot["clip"]]
    armature.animation_data.action_slot = action.slots[0]
    scene.frame_set(round(shot["time"] * scene.render.fps))
    if shot["bone"]:
        armature.animation_data.action, bone = None, armature.pose.bones[shot["bone"]]
        about = Matrix.Translation(bone.head)
        bone.matrix = about @ Matrix.Rotation(shot["turn"], 4, "Y") @ about.inverted() @ bone.matrix
    scene.render.filepath = str(folder / shot["file"])
    bpy.ops.render.render(write_still=True)
