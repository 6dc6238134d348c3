"""Real worker processes, with the sample's model."""

import ctypes
import os
import re
import shutil
import signal
import sqlite3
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
WINDOWS = sys.platform == "win32"
KILLED = "started again" if WINDOWS else "signal 9"


def engine_that_first_runs(folder, code):
    """A search path with which Python runs `code` as it starts."""
    (folder / "sitecustomize.py").write_text(code)
    return Path(f"{folder}{os.pathsep}{ROOT}")


@pytest.fixture(scope="module")
def worker(tmp_path_factory):
    """It prints to its standard output all the time, from before it starts."""
    folder = tmp_path_factory.mktemp("python")
    chatter = (
        "import os, pathlib, threading, time\n"
        "pathlib.Path(__file__).with_name('pid').write_text(str(os.getpid()))\n"
        "os.write(1, b'Welcome\\nunfinished')\n"
        "def chatter():\n"
        "    while not os.path.sameopenfile(1, 2): time.sleep(0.01)\n"
        "    while True: os.write(1, b'chatter'); time.sleep(0.002)\n"
        "threading.Thread(target=chatter, daemon=True).start()\n"
    )
    with closing(Worker(Path(sys.executable), engine_that_first_runs(folder, chatter))) as worker:
        # On Windows, `worker.pid` may be that of a virtual environment's launcher.
        worker.python_pid = lambda: int((folder / "pid").read_text())
        yield worker


def freeze(worker, frozen=True):
    if not WINDOWS:
        os.kill(worker.python_pid(), signal.SIGSTOP if frozen else signal.SIGCONT)
        return
    system, suspend_resume = ctypes.windll, 0x0800
    process = ctypes.c_void_p(system.kernel32.OpenProcess(suspend_resume, False, worker.python_pid()))
    assert not (system.ntdll.NtSuspendProcess if frozen else system.ntdll.NtResumeProcess)(process)
    system.kernel32.CloseHandle(process)


def kill(worker):
    os.kill(worker.python_pid(), 9)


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
    freeze(worker)
    request = ask(worker)
    until(request.running)
    yield request
    if worker.pid == pid and not request.done():
        freeze(worker, False)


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
        kill(worker)
        assert np.array_equal(pixels(request), expected)
    assert KILLED in worker.mishaps.pop()


def test_drafts_that_are_sent_together_each_get_their_own_answer_even_after_a_crash(worker):
    rest = read_info(MODEL).rest
    poses = [rest.with_points(rest.points + shift) for shift in (0, 1e6, 40)]
    with frozen_in_mid_frame(worker) as before:
        jobs = [pack("Draft", {"model": MODEL, "pose": pose, "step": 4}) for pose in poses]
        first, wrong, last = map(worker.submit, jobs)
        before.add_done_callback(lambda _: freeze(worker))
    until(last.running)
    kill(worker)
    for request, pose in ((first, poses[0]), (last, poses[2])):
        assert np.array_equal(unpack(request.result(120)).pose.points, pose.points)
    assert "out of range" in str(wrong.exception())
    assert KILLED in worker.mishaps.pop()


def test_a_worker_that_hangs_is_started_again(worker):
    expected = pixels(ask(worker))
    freeze(worker)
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
    request = worker.submit(pack("Bake", job | {"blend": "", "replacing": []}))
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
    # The worker locks a database, which every system unlocks only when the worker ends.
    locking = (
        "import pathlib, sqlite3\n"
        "lock = sqlite3.connect(pathlib.Path(__file__).with_name('alive'))\n"
        "lock.execute('BEGIN EXCLUSIVE')\n"
        "pathlib.Path(__file__).with_name('locked').touch()\n"
    )
    script = (
        "import sys; from pathlib import Path; from server_bridge.process import WorkerProcess\n"
        "worker = WorkerProcess(Path(sys.executable), Path(sys.argv[1])); input()"
    )
    command = [sys.executable, "-c", script, engine_that_first_runs(tmp_path, locking)]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE) as parent:
        until((tmp_path / "locked").exists)
        with closing(sqlite3.connect(tmp_path / "alive", timeout=0)) as lock:
            with pytest.raises(sqlite3.OperationalError, match="locked"):
                lock.execute("BEGIN EXCLUSIVE")
            parent.kill()
            lock.execute("PRAGMA busy_timeout = 120000")
            lock.execute("BEGIN EXCLUSIVE")


def failure_to_start(python, engine):
    with closing(Worker(python, engine)) as worker, pytest.raises(CharacterGANError) as error:
        pixels(ask(worker))
    assert str(python) in str(error.value)
    return str(error.value)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import sys; sys.modules['numpy'] = None", "numpy"),
        ("import os; os._exit(3)", "exit code 3"),
        (f"import os; os.write(1, {MARK!r} + b'[\"hello\", 999, 0]\\n')", "version 999"),
    ],
)
def test_a_worker_that_cannot_start_says_why(tmp_path, code, cause):
    assert cause in failure_to_start(Path(sys.executable), engine_that_first_runs(tmp_path, code))


def test_a_python_that_is_not_there_is_named(tmp_path):
    assert re.search("No such file|not found|cannot find", failure_to_start(tmp_path / "absent", ROOT))


def test_the_python_may_be_a_script(tmp_path):
    python = tmp_path / "my python.cmd"
    python.write_text(f'@"{sys.executable}" %*' if WINDOWS else f'#!/bin/sh\nexec "{sys.executable}" "$@"')
    python.chmod(0o755)
    with closing(Worker(python, ROOT)) as worker:
        assert pixels(ask(worker)).any()
