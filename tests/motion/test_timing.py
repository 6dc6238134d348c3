from dataclasses import replace

import pytest

from charactergan.character.poses_file import read_poses, read_timed_poses, write_poses
from charactergan.character.timing import Timing
from charactergan.core.skeleton import Skeleton
from charactergan.core.switches import Switch
from charactergan.errors import CharacterGANError
from charactergan.motion.between import played

SKELETON = Skeleton(("A", "B"), ((0, 1),), (0, 0), (("",), ("",)))
KEYS = "".join(f"A,{x},0,{name}\nB,{x},50,{name}\n" for name, x in (("wind", 0), ("hit", 100), ("rest", 40)))


@pytest.fixture
def file(tmp_path):
    def write(rows):
        (tmp_path / "keys.csv").write_text(KEYS + rows)
        return tmp_path / "keys.csv"

    return write


def ways(path, *defaults):
    keys, timing = read_timed_poses(path, SKELETON)
    poses, timing = played(SKELETON, list(keys.values()), timing, *defaults)
    return [round(pose.points[0, 0], 2) for pose in poses], timing


def test_each_key_has_its_own_timing_and_easing_and_events_go_with_their_keys(file):
    rows = "(between),3,,wind\n(Ease):IN,,,wind\n(event):clang,,,HIT\n(between),2,,rest\n"
    assert ways(file(rows), 1) == ([0, 6.25, 25, 56.25, 100, 70, 40, 40, 40], Timing(False, ((4, "clang"),)))


def test_a_loop_leads_back_with_the_last_keys_timing(file):
    assert ways(file("(loop),,,wind\n(between),3,,rest\n(ease):hold,,,hit\n"), 1)[0] == [
        0,
        50,
        100,
        100,
        40,
        30,
        20,
        10,
    ]


def test_an_overshoot_goes_past_the_key(file):
    assert 108 < max(ways(file(""), 9, "overshoot")[0]) < 111


def test_timing_is_written_as_it_is_read(file):
    path = file("")
    timing = Timing(True, ((0, "=a, b"), (2, "c")), {1: 4}, {0: "in-out"})
    write_poses(path, SKELETON, read_poses(path, SKELETON), timing)
    assert read_timed_poses(path, SKELETON)[1] == timing


def test_a_switch_called_event_is_still_a_switch(file):
    skeleton = replace(SKELETON, switches=(Switch("Event", "patch", ("party",)),))
    poses, timing = read_timed_poses(file("(Event):party,,,hit\n(event):step,,,hit\n"), skeleton)
    assert poses["hit"].state_of("Event") == "party" and timing.events == ((1, "step"),)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("(between),2.5,,hit", "whole number"),
        ("(ease):bouncy,,,hit", "linear|in|out"),
        ("(event),,,hit", "NAME"),
        ("(event):step,,,hti", "hti"),
        ("(between),2,,hit\n(between),3,,hit", "twice"),
    ],
)
def test_a_wrong_row_is_named(file, row, cause):
    with pytest.raises(CharacterGANError, match=rf"keys.csv, line [78]: .*({cause})"):
        read_poses(file(row), SKELETON)
