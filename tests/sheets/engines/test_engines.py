"""Phaser and PixiJS themselves play our sheets. Needs Chromium, and `npm install` in this folder."""

import base64
import io
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from charactergan.sheets.export import export_sheet
from charactergan.sheets.settings import SheetSettings
from tests.sheets.playback import AWKWARD_NAMES, visible

HERE = Path(__file__).parent
SCRIPTS = {
    "phaser4": ("phaser/dist/phaser.min.js", "phaser"),
    "phaser3": ("phaser3/dist/phaser.min.js", "phaser"),
    "pixi": ("pixi.js/dist/pixi.min.js", "pixi"),
}
SIDE, BACKDROP = 96, "#204060"  # as in players.js
LAYOUTS = [(trim, max_size) for trim in (False, True) for max_size in (2048, 40)]
CASES = [
    *(("pixi", "pixi", *layout) for layout in LAYOUTS),
    *(("phaser4", "phaser", *layout) for layout in LAYOUTS),
    ("phaser4", "aseprite", False, 2048),
    ("phaser4", "aseprite", True, 2048),
    ("phaser3", "phaser", True, 40),
    ("phaser3", "aseprite", False, 2048),
]


@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert chromium, "These tests need Chromium on the PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--enable-unsafe-swiftshader"])


@pytest.fixture
def page(browser):
    with browser.new_page() as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert not errors


@pytest.fixture
def site(tmp_path):
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def decoded(data_url):
    return visible(io.BytesIO(base64.b64decode(data_url.partition(",")[2])))


def on_stage(frame, pivot):
    stage = Image.new("RGBA", (SIDE, SIDE), BACKDROP)
    stage.alpha_composite(Image.open(frame), (SIDE // 2 - pivot[0], SIDE // 2 - pivot[1]))
    return np.array(stage).astype(int)


@pytest.mark.parametrize(("engine", "format", "trim", "max_size"), CASES)
def test_the_engine_shows_each_frame_in_its_place_for_its_time(
    page, site, make_clip, tmp_path, engine, format, trim, max_size
):
    walk = make_clip("walk", 11, size=(31, 25), loop=True)
    jump = make_clip(" ".join(AWKWARD_NAMES), 6, size=(31, 25), fps=29.97, step=2)
    # The frames that each should show, and when each should end.
    expected = [
        (walk.frames, np.arange(1, 12) / 24),
        ([jump.frames[i] for i in (0, 2, 4, 5)], np.array([2, 4, 5, 6]) / 29.97),
    ]
    export = export_sheet([walk, jump], tmp_path / "hero.png", SheetSettings(format, trim, max_size=max_size))
    assert (export.pages > 1) == (max_size < 2048)

    script, player = SCRIPTS[engine]
    page.goto(site)
    page.add_script_tag(path=HERE / "node_modules" / script)
    page.add_script_tag(path=HERE / "players.js")
    played = page.evaluate(f"(job) => {player}(job)", {"format": format, "names": [walk.name, jump.name]})

    if format != "aseprite":  # whose tags Phaser never repeats
        assert played[0].pop()["png"] == played[0][0]["png"]
    for shown, (frames, ends) in zip(played, expected, strict=True):
        for picture, frame in zip(shown, frames, strict=True):
            # The engines multiply colour by alpha in 8 bits.
            np.testing.assert_allclose(decoded(picture["png"]), on_stage(frame, export.pivot), atol=2)
        np.testing.assert_allclose(
            np.cumsum([picture["duration"] for picture in shown]), ends * 1000, atol=1.5
        )


def test_the_preview_plays_by_itself_and_names_stay_text(page, make_clip, tmp_path):
    clips = [make_clip(name, 3, opaque=True, loop=True) for name in AWKWARD_NAMES]
    export_sheet(
        clips, tmp_path / "out" / "a&amp;'.png", SheetSettings("pixi", True, max_size=40, preview=True)
    )
    page.goto((tmp_path / "out" / "a&amp;'.html").rename(tmp_path / "alone.html").as_uri())
    expect(page.locator("figure")).to_have_count(len(clips))
    assert page.locator("figcaption span").all_text_contents() == list(AWKWARD_NAMES)
    assert (page.title(), page.evaluate("window.ran")) == ("a&amp;'", None)
    for number in (1, 2, 3):
        page.wait_for_function(f"document.querySelector('output').value.startsWith('{number}')")

    figure = page.locator("figure").last
    for index, frame in enumerate(clips[-1].frames):
        figure.locator("input").fill(str(index))
        expect(figure.locator("output")).to_contain_text(f"{index + 1} / 3")
        shown = decoded(figure.locator("canvas").evaluate("(canvas) => canvas.toDataURL()"))
        np.testing.assert_array_equal(shown, visible(frame))
