"""A .glb played by the letter of the specification, and a clip that uses all that a pose can hold."""

from dataclasses import replace

import cv2
import numpy as np
from pygltflib import GLTF2
from scipy.spatial.transform import Rotation

from charactergan.core.canvas import Canvas
from charactergan.core.plane import as_complex
from charactergan.puppet.raster import rasterise
from samples.draw_pip import SKELETON, clip_poses
from tests.engine import changed, moved

KINDS = {5123: np.uint16, 5125: np.uint32, 5126: np.float32}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def every_feature():
    pose, hand = list(clip_poses("wave").values())[6], SKELETON.index_of("Right-Hand")
    armed = pose.switched("Weapon", "sword", turn=40).switched("Right-Hand", "fist")
    crossed = moved(moved(pose, "Left-Hand", (-90, -30)), "Left-Elbow", (-30, 0))
    return {
        "plain": pose,
        "mirrored": armed.flipped(200),
        "squashed": armed.squashed(1.4, 0.7, (256, 480)),
        "big hand": pose.with_end(hand, 50, (2.2, 1.3)),
        "tilted head": pose.with_end(SKELETON.index_of("Head"), 30).switched("Mouth", "D"),
        "face": pose.switched("Mouth", "C").switched("Eyes", "blink"),
        "arm behind": crossed,
        "arm in front": changed(changed(crossed, "layers", "Left-Hand", 5), "layers", "Left-Elbow", 5),
        "corrected": moved(pose, "Right-Hand", (-260, 0)),
        "drawn": pose.switched("Frame", "smear"),
        "drawn and mirrored": pose.switched("Frame", "smear").flipped(200),
        "gone": replace(pose, points=pose.points * np.nan),
        "back": list(clip_poses("walk").values())[12].switched("Right-Hand", "fist"),
    }


class Player:
    def __init__(self, path):
        self.gltf = GLTF2.load_binary(path)
        self.names = [node.name for node in self.gltf.nodes]
        self.animations = {animation.name: animation for animation in self.gltf.animations}
        self.pivot = complex(*self.gltf.scenes[0].extras["pivot"])
        png = np.frombuffer(self._bytes(self.gltf.images[0].bufferView), np.uint8)
        self.atlas = cv2.cvtColor(cv2.imdecode(png, cv2.IMREAD_UNCHANGED), cv2.COLOR_BGRA2RGBA)

    def _bytes(self, index):
        view = self.gltf.bufferViews[index]
        return self.gltf.binary_blob()[view.byteOffset : view.byteOffset + view.byteLength]

    def read(self, index):
        accessor = self.gltf.accessors[index]
        values = np.frombuffer(self._bytes(accessor.bufferView), KINDS[accessor.componentType])
        return values.reshape(accessor.count, WIDTHS[accessor.type])

    def length(self, clip):
        return max(self.read(sampler.input).max() for sampler in self.animations[clip].samplers)

    def matrices(self, clip, time, turned=None):
        """[node, 4, 4] in the scene. `turned` has further degrees by a node's name."""
        nodes, animation = self.gltf.nodes, self.animations[clip]
        own = [
            {
                "translation": n.translation or [0] * 3,
                "rotation": n.rotation or [0, 0, 0, 1],
                "scale": n.scale or [1] * 3,
            }
            for n in nodes
        ]
        for channel in animation.channels:
            sampler = animation.samplers[channel.sampler]
            times, values = self.read(sampler.input)[:, 0], self.read(sampler.output)
            at = times[times <= time][-1] if sampler.interpolation == "STEP" else time
            own[channel.target.node][channel.target.path] = [np.interp(at, times, each) for each in values.T]
        matrices = np.tile(np.eye(4), (len(nodes), 1, 1))

        def place(index, parent):
            extra = Rotation.from_euler("z", (turned or {}).get(self.names[index], 0), degrees=True)
            turn = Rotation.from_quat(own[index]["rotation"]) * extra
            matrices[index, :3] = np.column_stack(
                [turn.as_matrix() * own[index]["scale"], own[index]["translation"]]
            )
            matrices[index] = parent @ matrices[index]
            for child in nodes[index].children:
                place(child, matrices[index])

        for top in self.gltf.scenes[0].nodes:
            place(top, np.eye(4))
        return matrices

    def on_canvas(self, points):
        return as_complex(points[..., :2]).conj() * 100 + self.pivot

    def picture(self, clip, time, canvas: Canvas, turned=None):
        skin, primitive = self.gltf.skins[0], self.gltf.meshes[0].primitives[0]
        inverses = self.read(skin.inverseBindMatrices).reshape(-1, 4, 4).swapaxes(1, 2)
        joints = (self.matrices(clip, time, turned)[skin.joints] @ inverses)[
            self.read(primitive.attributes.JOINTS_0)
        ]
        rest = np.pad(self.read(primitive.attributes.POSITION), ((0, 0), (0, 1)), constant_values=1)
        points = np.einsum("vj,vjab,vb->va", self.read(primitive.attributes.WEIGHTS_0), joints, rest)
        triangles = self.read(primitive.indices).reshape(-1, 3)
        triangles = triangles[np.argsort(points[triangles, 2].mean(1), kind="stable")]
        corners = self.on_canvas(points)[triangles] - complex(canvas.left, canvas.top)
        texels = as_complex(self.read(primitive.attributes.TEXCOORD_0) * self.atlas.shape[1::-1])[triangles]
        return rasterise(corners, texels, self.atlas, cv2.INTER_LINEAR, canvas.width, canvas.height)
