"""Real worker processes, with the sample's model."""

import os
import select
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest

from charactergan.errors import CharacterGANError
from charactergan.model.info import read_info
from charactergan.rendering.frame import RenderSettings
from server_bridge.client import PATIENCE, Worker
from server_bridge.protocol import MARK
from server_bridge.values import pack, unpack

ROOT = Path(__file__).parents[2]
MODEL = ROOT / "samples/pip.safetensors"


def launcher(folder, *lines):
    """An interpreter as users have them: a script."""
    path = folder / "my python"
    path.write_text("\n".join(["#!/bin/sh", *lines, ""]))
    path.chmod(0o755)
    return path


@pytest.fixture(scope="module")
def worker(tmp_path_factory):
    """It prints to its standard output all the time, from before it starts."""
    chatter = (
        "import os, runpy, threading, time\n"
        "def chatter():\n"
        "    while not os.path.sameopenfile(1, 2): time.sleep(0.01)\n"
        "    while True: os.write(1, b'chatter'); time.sleep(0.002)\n"
        "threading.Thread(target=chatter, daemon=True).start()\n"
        "runpy.run_module('server_bridge.worker', run_name='__main__')"
    )
    start = shlex.join([sys.executable, "-c", chatter])
    python = launcher(tmp_path_factory.mktemp("python"), "echo Welcome", "printf unfinished", f"exec {start}")
    with closing(Worker(python, ROOT)) as worker:
        yield worker


def ask(worker, shift=0, channel=None, model=MODEL):
    rest = read_info(MODEL).rest
    pose = rest.with_points(rest.points + shift)
    return worker.submit(
        pack("Render", {"model": model, "pose": pose, "settings": RenderSettings()}), channel
    )


def pixels(request):
    return unpack(request.result(120)).pixels


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@contextmanager
def frozen_in_mid_frame(worker):
    pixels(ask(worker))
    pid = worker.pid
    os.kill(pid, signal.SIGSTOP)
    request = ask(worker)
    until(request.running)
    yield request
    if worker.pid == pid and not request.done():
        os.kill(pid, signal.SIGCONT)


def test_printing_to_stdout_garbles_no_frame(worker):
    first = pixels(ask(worker))
    assert first[..., 3].max() == 255
    assert all(np.array_equal(pixels(ask(worker)), first) for _ in range(5))
    assert worker.mishaps == []


def test_the_newest_request_wins_and_keeps_its_place_in_line(worker):
    finished = []
    with frozen_in_mid_frame(worker):
        overtaken = [ask(worker, 1, "hero"), ask(worker, 1, "villain"), ask(worker, 2, "villain")]
        newest = {"villain": ask(worker, 3, "villain"), "hero": ask(worker, 3, "hero")}
        for name, request in newest.items():
            request.add_done_callback(lambda _, name=name: finished.append(name))
    until(lambda: len(finished) == 2)
    assert all(request.cancelled() for request in overtaken)
    assert finished == ["hero", "villain"]


def test_a_worker_killed_in_mid_frame_is_started_again(worker):
    expected = pixels(ask(worker))
    with frozen_in_mid_frame(worker) as request:
        os.kill(worker.pid, signal.SIGKILL)
        assert np.array_equal(pixels(request), expected)
    assert "signal 9" in worker.mishaps.pop()


def test_drafts_that_are_sent_together_each_get_their_own_answer_even_after_a_crash(worker):
    rest = read_info(MODEL).rest
    poses = [rest.with_points(rest.points + shift) for shift in (0, 1e6, 40)]
    with frozen_in_mid_frame(worker) as before:
        jobs = [pack("Draft", {"model": MODEL, "pose": pose, "step": 4}) for pose in poses]
        first, wrong, last = map(worker.submit, jobs)
        before.add_done_callback(lambda _: os.kill(worker.pid, signal.SIGSTOP))
    until(last.running)
    os.kill(worker.pid, signal.SIGKILL)
    for request, pose in ((first, poses[0]), (last, poses[2])):
        assert np.array_equal(unpack(request.result(120)).pose.points, pose.points)
    assert "out of range" in str(wrong.exception())
    assert "signal 9" in worker.mishaps.pop()


def test_a_worker_that_hangs_is_started_again(worker):
    expected = pixels(ask(worker))
    os.kill(worker.pid, signal.SIGSTOP)
    worker.patience = 0.2
    request = ask(worker)
    until(lambda: worker.mishaps)
    worker.patience = PATIENCE
    assert np.array_equal(pixels(request), expected)
    assert "no answer" in worker.mishaps.pop()


def test_a_job_that_has_begun_can_be_cancelled(worker, tmp_path):
    info = read_info(MODEL)
    poses = {tmp_path / f"{n}.png": info.rest.with_points(info.rest.points + n / 100) for n in range(500)}
    job = {"model": MODEL, "settings": RenderSettings(), "canvas": info.canvas, "poses": poses}
    request = worker.submit(pack("Bake", job))
    until(lambda: request.progress > 0)
    worker.cancel(request)
    with pytest.raises(CharacterGANError, match="Cancelled"):
        request.result(120)
    assert 0 < len(list(tmp_path.iterdir())) < len(poses)
    assert pixels(ask(worker)).any()


def test_a_model_file_that_is_replaced_is_read_again(worker, tmp_path):
    model = Path(shutil.copy(MODEL, tmp_path))
    assert pixels(ask(worker, model=model)).any()
    model.write_text("no model")
    with pytest.raises(CharacterGANError, match=model.name):
        pixels(ask(worker, model=model))
    assert worker.mishaps == []


def test_the_worker_ends_when_its_parent_is_killed(tmp_path):
    # The worker inherits the far end of this pipe, so the pipe closes only when the worker ends.
    os.mkfifo(tmp_path / "alive")
    python = launcher(
        tmp_path, f'exec {shlex.quote(sys.executable)} "$@" 9>{shlex.quote(str(tmp_path))}/alive'
    )
    script = (
        "import sys; from pathlib import Path; from server_bridge.process import WorkerProcess\n"
        "worker = WorkerProcess(Path(sys.argv[1]), Path.cwd()); input()"
    )
    with (
        subprocess.Popen([sys.executable, "-c", script, python], cwd=ROOT, stdin=subprocess.PIPE) as parent,
        (tmp_path / "alive").open("rb") as alive,
    ):
        assert select.select([alive], [], [], 0)[0] == []
        parent.kill()
        assert select.select([alive], [], [], 120)[0] == [alive]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (None, "No such file"),
        (f'exec {shlex.quote(sys.executable)} -S "$@"', "No module named"),
        ("exit 3", "exit code 3"),
        (f"echo '{MARK.decode()}[\"hello\", 999, 0]'; cat", "version 999"),
    ],
)
def test_a_worker_that_cannot_start_says_why(tmp_path, script, cause):
    python = launcher(tmp_path, script) if script else tmp_path / "absent"
    with closing(Worker(python, ROOT)) as worker, pytest.raises(CharacterGANError, match=cause) as error:
        pixels(ask(worker))
    assert str(python) in str(error.value)
