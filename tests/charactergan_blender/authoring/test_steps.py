"""The sidebar's steps. tests/window looks at them."""

import json

import bpy

operators = bpy.ops.charactergan


def titles(addon):
    """Of the steps' panels that the sidebar shows."""
    panels = (
        addon("ui.sidebar").SidebarPanel.__subclasses__() + addon("ui.sidebar").StepPanel.__subclasses__()
    )
    tops = [panel for panel in panels if hasattr(panel, "bl_idname") and not hasattr(panel, "bl_parent_id")]
    return [panel.bl_label for panel in tops if panel.poll(bpy.context)][1:]


def test_the_sidebar_follows_the_job_from_one_drawing_to_a_sheet(addon, studio, source, tmp_path):
    from charactergan.character.labels import read_labels

    labels = read_labels(source)
    name, pose = next(iter(labels.poses.items()))
    assert titles(addon) == ["Import"]
    operators.import_drawings(directory=str(source), files=[{"name": name}])
    assert "Skeleton" in titles(addon)
    studio.desk.change(studio.desk.labels.with_skeleton(labels.skeleton).with_pose(name, pose))
    operators.accept_drawing()
    assert titles(addon) == ["Train"]
    operators.train()
    assert titles(addon) == ["Moves"]
    operators.add_preset(name="walk")
    operators.add_basic_moves()
    operators.export_sheet(filepath=str(tmp_path / "sheet.png"))
    tags = json.loads((tmp_path / "sheet.json").read_text())["meta"]["frameTags"]
    assert [tag["name"] for tag in tags] == ["walk", "idle", "run", "jump", "attack", "hurt", "death"]
    operators.show_step(choice="FIX")
    assert titles(addon) == ["Fix a Frame"]
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.revert_mainfile()
    assert titles(addon) == ["Animate"]
