import bpy
import numpy as np
import pytest

operators = bpy.ops.charactergan
PAINT_BLUE = """
import sys
from PIL import Image
picture = Image.open(sys.argv[1])
blue = Image.new("RGBA", picture.size, "blue")
blue.putalpha(picture.getchannel("A"))
blue.save(sys.argv[1])
"""


def frame_of(addon):
    addon("preview.watch").update(bpy.context, wait=True)
    return addon("preview.live").shown_frame(addon("scene.characters").active_character(bpy.context))


def blueness(frame):
    red, _, blue = frame.pixels[frame.pixels[..., 3] > 200, :3].mean(axis=0)
    return blue - red


def test_a_frame_that_is_painted_over_is_learnt(addon, labelled, engine_python, read_png):
    operators.train()
    bpy.data.objects["Right-Hand"].location.z += 0.04
    bpy.data.objects["Left-Foot"].location.x += 0.03
    before = frame_of(addon)
    operators.send_frame()
    sent = labelled.desk.folder / "fix_0001.png"
    assert np.array_equal(
        read_png(sent), before.on(addon("scene.characters").active_character(bpy.context).info.canvas)
    )
    assert np.allclose(labelled.saved.poses[sent.name].points, before.pose.points, atol=0.01)

    engine_python(PAINT_BLUE, sent)
    operators.train(resume=True)
    assert blueness(frame_of(addon)) > blueness(before) + 100


def test_the_sample_is_fixed_in_a_copy_even_when_it_has_walked_off_the_canvas(addon, studio, pip, read_png):
    with pytest.raises(RuntimeError, match="Copy Sample"):
        operators.send_frame()
    operators.import_drawings(directory=str(addon.locations.SAMPLE / "pip"))
    for keypoint in pip.settings.keypoints:
        keypoint.target.location.x += 3
    frame = frame_of(addon)
    assert not pip.character.info.canvas.holds(frame.box)
    for name in ("fix_0001.png", "fix_0001_2.png"):
        operators.send_frame()
        picture, points = read_png(studio.desk.folder / name), studio.saved.poses[name].points
        assert picture[..., 3].sum() == frame.pixels[..., 3].sum()
        assert (picture[points[:, 1].astype(int), points[:, 0].astype(int), 3] > 0).mean() > 0.8


def test_a_frame_is_not_sent_to_another_characters_folder(pip, unlabelled):
    operators.use_template(template="bird")
    with pytest.raises(RuntimeError, match="Copy Sample"):
        operators.send_frame()
    assert not list(unlabelled.desk.folder.glob("fix*"))
