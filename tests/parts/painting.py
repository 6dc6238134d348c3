"""What an artist does to a parts file."""

import numpy as np

from charactergan.character.character import ArtLayer
from charactergan.character.labels import Labels, save_labels
from charactergan.character.layered import openraster
from charactergan.character.layered.formats import read_document
from charactergan.character.pictures import write_png
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.renderer import Renderer

PURPLE = (150, 40, 220)


def write_folder(folder, character):
    for drawing in character.drawings:
        write_png(folder / drawing.name, drawing.pixels)
    poses = {drawing.name: drawing.pose for drawing in character.drawings}
    save_labels(folder, Labels(character.skeleton, poses, dict.fromkeys(poses, frozenset())))
    return folder


def layers_of(path):
    document = read_document(path)
    nodes = [node for node in document.root.descendants() if node.children is None]
    return {node.name: document.picture([node], document.root.box) for node in nodes}


def save(path, layers, output=None):
    """`layers` in place of the file's, with its hidden group."""
    root = read_document(path).root
    stack = [ArtLayer(name, root.box, pixels) for name, pixels in layers.items() if "Made up" not in name]
    (output or path).write_bytes(openraster.encode(stack[0].pixels, stack, {root.children[-1].name: []}))
    return output or path


def area_of(colour, pixels, tolerance=30):
    return int(
        ((np.abs(pixels[..., :3].astype(int) - colour).max(2) < tolerance) & (pixels[..., 3] > 200)).sum()
    )


def swapped(pixels, old, new):
    result = pixels.copy()
    result[np.abs(pixels[..., :3].astype(int) - old).max(2) < 60, :3] = new
    return result


def frame(model, pose, **settings):
    renderer = Renderer.load(model)
    return renderer.render(pose, RenderSettings(**settings)).on(renderer.info.canvas.grown(40))
