import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from charactergan.core.canvas import Canvas
from charactergan.core.pose import Pose
from charactergan.rendering.frame import Frame
from server_bridge.protocol import MARK, Message, ProtocolError, receive, send
from server_bridge.values import pack, unpack

quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)
plain = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.text().map(Path),
    lambda inner: st.lists(inner, max_size=3).map(tuple) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


def to_device(message):
    stream = io.BytesIO()
    send(stream, message)
    return stream.getvalue()


def across(value):
    return unpack(receive(io.BytesIO(to_device(pack("result", value)))))


@quick
@given(plain | st.just({"path": "text that looks like a tag"}))
def test_plain_values_cross_the_pipe_unchanged(value):
    assert across(value) == value


def test_a_frame_crosses_the_pipe_with_its_hidden_keypoints():
    pose = Pose(np.array([[1.25, 2], [np.nan, np.nan]]), ("", "sourire é"), (0, 2), mirrored=True)
    pose = replace(pose, squash=(1.1, 0.9), pinned=(0,)).with_end(1, 30, (2, 1))
    pixels = np.arange(48, dtype=np.uint8).reshape(3, 4, 4)[:, ::-1]
    frame = across(Frame(pixels, Canvas(-1, 2, 4, 3), pose, np.True_, (np.float32(0.5), 2.0)))
    assert np.array_equal(frame.pixels, pixels)
    assert np.array_equal(frame.pose.points, pose.points, equal_nan=True)
    assert (frame.box, frame.whole, frame.novelty) == (Canvas(-1, 2, 4, 3), True, (0.5, 2.0))
    assert frame.pose.key() == pose.key()


@quick
@given(st.binary().filter(lambda noise: MARK not in noise), st.binary())
def test_stray_output_before_a_message_is_passed_over(noise, payload):
    message = Message("result", [1], payload)
    assert receive(io.BytesIO(noise + to_device(message))) == message


def test_a_message_cut_off_anywhere_is_an_error():
    whole = to_device(Message("result", {"a": 1}, b"12345"))
    for length in range(len(whole)):
        with pytest.raises(ProtocolError):
            receive(io.BytesIO(whole[:length]))


@quick
@given(
    st.binary() | st.sampled_from([b"[" * 10**5, b'["a", 0, -1]', b'["a", 0, 1e99]', b'["a", 0, %d]' % 2**40])
)
def test_a_garbled_header_is_an_error(header):
    with pytest.raises(ProtocolError):
        receive(io.BytesIO(MARK + header + b"\n"))


@pytest.mark.parametrize("name", [("pathlib", "Path"), ("charactergan.core.files", "write_whole")])
def test_only_our_own_dataclasses_are_built(name):
    with pytest.raises(ProtocolError):
        unpack(Message("result", {"instance": [*name, {"mapping": []}]}))
