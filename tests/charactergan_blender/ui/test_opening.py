import bpy
import pytest


@pytest.fixture
def gift(tmp_path):
    """What a stranger's .blend or attachments.csv could call a drawing or a character folder."""
    for folder in ("Hero.app", "Hero.workflow/Contents", "Hero v1.2"):
        (tmp_path / folder).mkdir(parents=True)
    for name in ("hero.png.bat", "hero", "drawing.PNG"):
        (tmp_path / name).touch()
    (tmp_path / "linked.png").symlink_to(tmp_path / "hero")
    return tmp_path


@pytest.mark.parametrize("name", ["hero.png.bat", "hero", "linked.png", "Hero.app", "Hero.workflow"])
def test_the_open_buttons_hand_no_program_to_the_system(gift, name):
    with pytest.raises(RuntimeError, match="neither a picture nor a folder"):
        bpy.ops.charactergan.open_path(path=str(gift / name))


@pytest.mark.parametrize("name", ["drawing.PNG", "Hero v1.2"])
def test_pictures_and_folders_may_be_opened(addon, gift, name):
    assert addon("ui.opening").harmless(gift / name) == gift / name
