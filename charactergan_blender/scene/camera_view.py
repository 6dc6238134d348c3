"""A camera with its render size. A character's camera remembers the view that it took the place of."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from bpy.types import Object, Scene

FRAMING = ("resolution_x", "resolution_y", "resolution_percentage", "pixel_aspect_x", "pixel_aspect_y")
REPLACED = "charactergan_replaced"  # a custom property, which is saved in the .blend


@dataclass(frozen=True)
class CameraView:
    camera: Object | None
    framing: Mapping[str, float]

    @classmethod
    def of(cls, scene: Scene) -> "CameraView":
        return cls(scene.camera, {name: getattr(scene.render, name) for name in FRAMING})

    def apply(self, scene: Scene) -> None:
        scene.camera = self.camera
        for name, value in self.framing.items():
            setattr(scene.render, name, value)


def replace_camera(scene: Scene, camera: Object, pencils: Collection[Object]) -> None:
    """`pencils` were imported through the camera that is replaced, and will be again."""
    if scene.camera:
        camera[REPLACED] = {
            "camera": scene.camera,
            "framing": CameraView.of(scene).framing,
            "pencils": "\n".join(pencil.name for pencil in pencils),
        }
    scene.camera = camera


def replaced_view(scene: Scene) -> CameraView | None:
    record = scene.camera and scene.camera.get(REPLACED)
    if not (record and record["camera"] and record["camera"].users_collection):
        return None
    return CameraView(record["camera"], record["framing"].to_dict())


def view_of_pencil(pencil: Object, scene: Scene) -> CameraView:
    earlier = replaced_view(scene)
    if earlier and pencil.name in scene.camera[REPLACED]["pencils"].splitlines():
        return earlier
    return CameraView.of(scene)
