import json
import time

import bpy
import numpy as np
import pytest

ops = bpy.ops.charactergan


def exported(pip):
    ops.export_sheet(filepath=str(pip.folder / "pip.png"))
    return json.loads((pip.folder / "pip.clips.json").read_text())["clips"]


def names(pip):
    frames = {name: clip["frames"] for name, clip in exported(pip).items()}
    return {name: [[box["name"] for box in f["hitboxes"]] for f in clip] for name, clip in frames.items()}


def strokes(pip):
    """What the viewport draws, once the worker has answered."""
    outlines = pip.addon("hitboxes.outlines")
    pip.settle()
    while True:
        drawn, own = outlines.strokes(pip.character), outlines.outlines[pip.character.uid]
        if not (own.parts.request or own.shapes.request):
            return drawn
        time.sleep(0.01)


def test_the_viewport_shows_the_shapes_that_are_exported(pip):
    pip.wave()
    pip.settings.sheet.hitboxes = "polygon"
    bpy.context.scene.frame_set(3)
    corners, frame = np.array([stroke.ends[0] for stroke in strokes(pip)]), exported(pip)["pip"]["frames"][2]
    pivot = pip.pose().points[0] - [frame["keypoints"]["Head"][axis] for axis in "xy"]
    assert len(frame["hitboxes"]) > 5
    np.testing.assert_allclose(
        corners - pivot, np.vstack([b["polygon"] for b in frame["hitboxes"]]), atol=0.05
    )


def test_keys_outlast_removing_another_hitbox_adding_an_armature_and_saving(pip):
    pip.wave()
    ops.add_hitbox(name="Kick", parts="Left-Leg")
    ops.add_hitbox(name="Punch", parts="Right-Arm")
    ops.key_hitbox(name="Punch", start=2, end=2)
    ops.remove_hitbox(name="Kick")
    assert {stroke.colour[3] for stroke in strokes(pip)} == {0.35}
    ops.add_armature()
    bpy.ops.wm.open_mainfile(filepath=str(pip.save("fight.blend")))
    assert names(pip) == {"pip": [[], ["Punch"], []]}
    ops.key_hitbox(name="Punch", start=1, end=2)
    assert names(pip) == {"pip": [["Punch"], ["Punch"], []]}


def test_an_action_that_does_not_key_a_hitbox_deals_no_blow_and_can_be_hurt(pip):
    pip.wave()
    ops.add_armature()
    ops.add_hitbox(name="Punch", parts="Right-Arm")
    ops.add_hitbox(name="Body", group="hurt")
    attack = pip.settings.armature.animation_data.action
    attack.name, attack.copy().name = "attack", "idle"
    ops.add_action_clips()
    ops.key_hitbox(name="Punch", start=1, end=1)
    ops.key_hitbox(name="Body", start=1, end=2, on=False)
    clips = names(pip)
    assert (clips["attack"], clips["idle"]) == ([["Punch"], [], ["Body"]], [["Body"]] * 3)


def test_parts_are_listed_once_and_a_wrong_name_is_told(pip):
    ops.add_hitbox(name="Body", group="hurt", parts="Trunk + Head")
    ops.add_part_hitboxes()
    ops.add_part_hitboxes()
    parts = [hitbox.parts for hitbox in pip.settings.hitboxes]
    assert len(set(parts)) == len(parts) and {"Right-Arm", "Weapon"} < set(parts) and "Head" not in parts
    pip.settings.hitboxes[0].parts = "Wing"
    assert not strokes(pip)
    assert "Wing" in pip.addon("hitboxes.outlines").outlines[pip.character.uid].shapes.problem
    with pytest.raises(RuntimeError, match="Wing"):
        exported(pip)
