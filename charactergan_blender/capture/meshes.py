"""The scene's meshes as the pose transfer takes them. A character may be made of several objects."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import bpy
import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix

from charactergan.core.limits import MAX_MESH_FRAMES
from charactergan.core.plane import Floats
from charactergan.errors import CharacterGANError, require_range
from charactergan.motion.transfer.mesh import Mesh, Recording, record, require_size
from charactergan.motion.transfer.orientation import ORIENTATIONS

from ..rig.sampling import scene_frames, scratch_scene
from .sources import performed_frames

PLAYERS = ("MESH_CACHE", "MESH_SEQUENCE_CACHE", "HOOK")  # modifiers that do nothing but animate


def can_hold_meshes(_: object, chosen: Object) -> bool:
    return chosen.type == "MESH" or any(child.type == "MESH" for child in chosen.children_recursive)


def armature_on(mesh: Object) -> Object | None:
    return next((m.object for m in mesh.modifiers if m.type == "ARMATURE" and m.object), None)


def meshes_of(chosen: Object, scene: Scene) -> list[Object]:
    """All that its armature deforms or, if it has none, itself and all that is parented to it."""
    armature = armature_on(chosen) or chosen
    found = [other for other in scene.objects if armature_on(other) == armature]
    found = found or [chosen, *chosen.children_recursive]
    meshes = [
        o for o in found if o.type == "MESH" and (o == chosen or not (o.hide_viewport or o.hide_render))
    ]
    if not meshes:
        raise CharacterGANError(f"{chosen.name} has no visible mesh")
    return meshes


def recording_of(chosen: Object, scene: Scene) -> tuple[str, range, Recording]:
    """The motion's name, its frames, and the surface at each."""
    meshes = meshes_of(chosen, scene)
    holders = (
        armature_on(meshes[0]),
        chosen if chosen.type == "ARMATURE" else None,
        meshes[0].data.shape_keys,
    )
    holder = next((h for h in holders if h and h.animation_data and h.animation_data.action), None)
    frames = performed_frames(holder, scene) if holder else scene_frames(scene)
    require_range(f"number of frames of {chosen.name}", len(frames), 1, MAX_MESH_FRAMES)
    with _alone(chosen, meshes, scene, frames[0]) as scratch:
        place = squared_place(chosen.evaluated_get(scratch.view_layers[0].depsgraph).matrix_world)
        rest = _rest_mesh(chosen.name, meshes, place, scratch)

        def played() -> Iterator[Floats]:
            for frame in frames:
                scratch.frame_set(frame)
                vertices = _vertices(_evaluated(meshes, scratch), place)
                if len(vertices) != len(rest.vertices):
                    raise CharacterGANError(f"{chosen.name} has other vertices at frame {frame} than at rest")
                yield Mesh(chosen.name, vertices, rest.triangles).vertices

        recording = record(rest, played())
    if np.allclose(recording.frames[..., :3], recording.rest[:, :3], atol=1e-5 * np.ptp(rest.vertices)):
        raise CharacterGANError(f"{chosen.name} does not move from frame {frames[0]} to {frames[-1]}")
    return holder.animation_data.action.name if holder else chosen.name, frames, recording


def surface_and_cage(chosen: Object, scene: Scene, place: Matrix) -> tuple[Mesh, Mesh]:
    """At rest: what the modifiers make of it, and the vertices that can be given weights."""
    meshes = meshes_of(chosen, scene)
    with _alone(chosen, meshes, scene, scene.frame_current) as scratch:
        return _rest_mesh(chosen.name, meshes, place, scratch), _joined(chosen.name, meshes, place)


def squared_place(matrix: Matrix) -> Matrix:
    """Where an object is, and what it is turned by beyond quarter turns. From there it stands square."""
    rotation = np.array(matrix.to_quaternion().to_matrix())
    square = ORIENTATIONS[(ORIENTATIONS * rotation).sum((1, 2)).argmax()]
    return Matrix.Translation(matrix.translation) @ Matrix(rotation @ square.T).to_4x4()


@contextmanager
def _alone(chosen: Object, meshes: Sequence[Object], scene: Scene, frame: int) -> Iterator[Scene]:
    if bpy.context.mode not in ("OBJECT", "POSE"):  # a mesh is out of date while it is edited
        bpy.ops.object.mode_set(mode="OBJECT")
    with scratch_scene(scene, chosen) as scratch:
        for mesh in set(meshes) - {chosen}:
            scratch.collection.objects.link(mesh)
        scratch.frame_set(frame)
        yield scratch


def _rest_mesh(name: str, meshes: Sequence[Object], place: Matrix, scratch: Scene) -> Mesh:
    changes: list[tuple[object, str, object]] = []
    for mesh in meshes:
        armatures = (
            other for other in (armature_on(mesh), mesh.parent) if other and other.type == "ARMATURE"
        )
        changes += [(armature.data, "pose_position", "REST") for armature in armatures]
        changes += [
            (modifier, "show_viewport", False) for modifier in mesh.modifiers if modifier.type in PLAYERS
        ]
        if (keys := mesh.data.shape_keys) and keys.animation_data and not armature_on(mesh):
            changes += [(mesh, "show_only_shape_key", True), (mesh, "active_shape_key_index", 0)]
    before = [(holder, setting, getattr(holder, setting)) for holder, setting, _ in changes]
    try:
        for change in changes:
            setattr(*change)
        scratch.view_layers[0].update()
        return _joined(name, _evaluated(meshes, scratch), place)
    finally:
        for change in before:
            setattr(*change)


def _evaluated(meshes: Sequence[Object], scratch: Scene) -> list[Object]:
    return [mesh.evaluated_get(scratch.view_layers[0].depsgraph) for mesh in meshes]


def _joined(name: str, meshes: Sequence[Object], place: Matrix) -> Mesh:
    require_size(name, sum(len(mesh.data.vertices) for mesh in meshes), 0)
    triangles, count = [], 0
    for mesh in meshes:
        corners = np.empty((len(mesh.data.loop_triangles), 3), np.int32)
        mesh.data.loop_triangles.foreach_get("vertices", corners.ravel())
        triangles.append(count + (corners[:, ::-1] if mesh.matrix_world.is_negative else corners))
        count += len(mesh.data.vertices)
    return Mesh(name, _vertices(meshes, place), np.concatenate(triangles))


def _vertices(meshes: Sequence[Object], place: Matrix) -> Floats:
    placed = []
    for mesh in meshes:
        vertices = np.empty((len(mesh.data.vertices), 3), np.float32)
        mesh.data.vertices.foreach_get("co", vertices.ravel())
        matrix = np.array(place.inverted_safe() @ mesh.matrix_world, np.float64)
        placed.append(vertices @ matrix[:3, :3].T + matrix[:3, 3])
    return np.concatenate(placed)
