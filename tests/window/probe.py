"""Runs inside Blender, and tells the script what is on the screen and where. It presses nothing."""

import itertools
import json
import os
import sys
from pathlib import Path

import bpy
from bpy_extras.view3d_utils import location_3d_to_region_2d

PACKAGE = "bl_ext.user_default.charactergan"
REPORT = Path(os.environ["HOME"], "probe.json")
ticks = itertools.count()


def module(name):
    return sys.modules[f"{PACKAGE}.{name}"]


def on_screen(region, x, y):
    return [round(region.x + x), round(bpy.context.window_manager.windows[0].height - 1 - region.y - y)]


def box_of(region):
    return on_screen(region, 0, region.height - 1) + on_screen(region, region.width, -1)


def desk_facts(area, main):
    desk = module("authoring.desk").desk_of(bpy.context.scene)
    facts = {"folder": str(desk.folder), "drawing": desk.drawing, "unplaced": len(desk.unplaced)}
    facts["keypoint"] = desk.skeleton.keypoints[desk.keypoint] if desk.skeleton.keypoints else None
    facts["proposal"] = desk.proposal is not None
    facts["points"] = dict(zip(desk.skeleton.keypoints, desk.pose.points.tolist(), strict=True))
    for easel in module("authoring.easel.easel").opened:
        if placing := easel.placing(easel.arrangement(area, desk), desk):
            facts["easel"] = {"corner": on_screen(main, *placing.corner), "scale": placing.scale}
        if (view := easel.parts) and view.shown:
            rows = view.rows(desk, easel.arrangement(area, desk))
            places = {view.parts(desk)[label][0]: on_screen(main, *box.middle) for label, box in rows.items()}
            facts["parts"] = {"rows": places, "waiting": view.waiting, "spots": len(desk.parts.spots)}
            facts["parts"]["settings"] = len(desk.parts.settings)
    return facts


def character_facts(area, main):
    character = module("scene.characters").selected_character(bpy.context)
    if character is None:
        return {}
    view, places = module("preview.live").view_of(character), {}
    points = (
        dict(zip(view.info.skeleton.keypoints, view.pose.points.tolist(), strict=True)) if view.pose else {}
    )
    for name, point in points.items():
        places[name] = character.plane.matrix_world @ module("scene.space").to_local(character.plane, point)
    spots = {
        name: location_3d_to_region_2d(main, area.spaces.active.region_3d, p) for name, p in places.items()
    }
    handles = {name: on_screen(main, *spot) for name, spot in spots.items() if spot}
    drawn = view.baked or (view.channel.frame is not None and not view.channel.waiting)
    facts = {"model": character.model.name, "handles": handles, "drawn": drawn, "problem": view.problem}
    active = bpy.context.active_pose_bone or bpy.context.active_object
    if view.pose:
        facts |= {"posed": points, "ends": len(view.pose.ends), "squash": view.pose.squash}
    return facts | {"active": active and active.name}


def look():
    window, scene = bpy.context.window_manager.windows[0], bpy.context.scene
    area = max(window.screen.areas, key=lambda area: area.width * area.height)
    regions = {region.type: region for region in area.regions}
    facts = {"editor": area.type, "regions": {kind: box_of(region) for kind, region in regions.items()}}
    facts |= {"frame": scene.frame_current, "tick": next(ticks)}
    for timeline in (area.regions[-1] for area in window.screen.areas if area.ui_type == "TIMELINE"):
        zero, hundred = (timeline.view2d.view_to_region(frame, 0, clip=False)[0] for frame in (0, 100))
        facts["timeline"] = {
            "zero": on_screen(timeline, zero, timeline.height - 5),
            "frame_width": (hundred - zero) / 100,
        }
    facts["installed"] = PACKAGE in bpy.context.preferences.addons
    if facts["installed"] and area.type == "VIEW_3D":
        facts["running"] = {
            name.split(".")[1]: task.done for name, task in module("ui.tasks").running.items()
        }
        facts["step"] = (step := module("ui.sidebar").shown.step) and step.title
        facts["failures"] = module("ui.failures").failures
        facts |= character_facts(area, regions["WINDOW"])
        if scene.charactergan_folder.path:
            facts |= desk_facts(area, regions["WINDOW"])
    REPORT.with_suffix(".new").write_text(json.dumps(facts))
    REPORT.with_suffix(".new").replace(REPORT)
    return 0.1


def begin():
    """A virtual screen has no window manager, so what would open in a window of its own opens in this one."""
    view = bpy.context.preferences.view
    view.filebrowser_display_type, view.show_tooltips = "SCREEN", False
    area = next(area for area in bpy.context.window_manager.windows[0].screen.areas if area.type == "VIEW_3D")
    area.ui_type, bpy.context.preferences.active_section = "PREFERENCES", "ADDONS"
    bpy.app.timers.register(look, persistent=True)


bpy.context.preferences.view.show_splash = False
bpy.app.timers.register(begin, first_interval=0.5)
