"""A hand and an eye: X events from xdotool, and buttons found by reading the screen with Tesseract."""

import io
import json
import os
import re
import subprocess
import time
from difflib import SequenceMatcher
from pathlib import Path

from PIL import ImageGrab, ImageOps

WIDTH, HEIGHT = 1366, 768
MAGNIFY = 3
TICKS = 3
STEPS = ("Set Up", "Import", "Label", "Parts", "Train", "Moves", "Animate", "Fix", "Export")


class Screen:
    def __init__(self, display: str, home: Path, pictures: Path):
        self.display, self.home, self.pictures = display, home, pictures
        self.actions = 0  # as a person would count them: a click, a drag, a key, or a text that is typed

    @property
    def facts(self):
        report = self.home / "probe.json"
        return json.loads(report.read_text()) if report.exists() else {}

    def wait(self, what, holds, seconds=60):
        """Returns the probe's facts once `holds` is true of them."""
        deadline = time.monotonic() + seconds
        while not holds(facts := self.facts):
            if time.monotonic() > deadline or facts.get("failures"):
                self.give_up(f"Waited in vain for {what}: {facts}")
            time.sleep(0.05)
        return facts

    def wait_for_task(self, name, seconds=120):
        self.settle()
        return self.wait(
            f"the end of {name}", lambda facts: name not in facts.get("running", [name]), seconds
        )

    def send(self, *arguments):
        subprocess.run(
            ["xdotool", *map(str, arguments)], check=True, env=os.environ | {"DISPLAY": self.display}
        )
        self.settle()

    def settle(self):
        """Blender's timers, events and drawing take turns, so a few ticks later all has been done."""
        until = self.facts["tick"] + TICKS
        self.wait("Blender to answer", lambda facts: facts["tick"] >= until, 300)  # shaders compile slowly

    def move(self, x, y):
        # Blender lights a button up only once the pointer has moved on it.
        self.send("mousemove", round(x) + 1, round(y), "sleep", 0.05, "mousemove", round(x), round(y))

    def click(self, x, y):
        self.move(x, y)
        self.send("click", 1)
        self.actions += 1

    def drag(self, start, *onward):
        self.move(*start)
        self.send("mousedown", 1, "sleep", 0.1, "mousemove_relative", 8, 8)
        for spot in onward:
            self.move(*spot)
        self.send("mouseup", 1)
        self.actions += 1

    def key(self, *keys):
        self.send("key", "--delay", 80, *keys)
        self.actions += len(keys)

    def enter(self, text):
        """Into the field that is being edited."""
        self.send("key", "ctrl+a")
        self.send("type", "--delay", 25, "--", text)
        self.key("Return")

    def point_at(self, region):
        left, top, right, bottom = self.facts["regions"][region]
        self.move((left + right) / 2, (top + bottom) / 2)

    def choose_file(self, folder=None, name=None, picture=None):
        """In the file browser, which is about to open."""
        regions = self.wait("the file browser", lambda facts: facts["editor"] == "FILE_BROWSER")["regions"]
        for region, text in (("UI", folder and f"{folder}/"), ("EXECUTE", name)):
            if text:
                left, top, _, bottom = regions[region]
                self.click(left + 400, (top + bottom) / 2)
                self.enter(text)
        if picture:
            self.shoot(picture)
        _, top, right, bottom = regions["EXECUTE"]
        self.click(right - 60, (top + bottom) / 2)
        self.wait("the file browser to close", lambda facts: facts["editor"] != "FILE_BROWSER")

    def find(self, text, box=(0, 0, WIDTH, HEIGHT)):
        """The middle of the topmost words that read most like `text`, or None."""
        grey = ImageOps.invert(ImageGrab.grab(tuple(box), xdisplay=self.display).convert("L"))
        file = io.BytesIO()
        large = grey.resize((grey.width * MAGNIFY, grey.height * MAGNIFY), 3)
        large.point(lambda level: min(level * 2, 255)).save(file, "PPM")  # panels and buttons turn white
        command = ["tesseract", "-", "-", "--psm", "11", "tsv"]
        table = subprocess.run(
            command, input=file.getvalue(), capture_output=True, check=True
        ).stdout.decode()
        words = [row for line in table.splitlines()[1:] if (row := line.split("\t"))[-1].strip()]
        count = len(text.split()) + 2 * text.count("-")  # a hyphen may be read as a word

        def likeness(run):
            wanted, read = (re.sub(r"\W", "", part) for part in (text, "".join(row[-1] for row in run)))
            return SequenceMatcher(None, wanted, read).ratio()

        runs = [words[first : first + n] for first in range(len(words)) for n in range(1, count + 1)]
        best = max(runs, key=likeness, default=None)
        if best is None or likeness(best) < 0.85:
            return None
        left, top, _, height = map(int, best[0][6:10])
        right = int(best[-1][6]) + int(best[-1][8])
        return box[0] + (left + right) / 2 / MAGNIFY, box[1] + (top + height / 2) / MAGNIFY

    def locate(self, text, region="UI", tries=8, below=None):
        """Scrolls the sidebar to it if need be. A button whose words are cut off is not found."""
        for attempt in range(tries):
            left, top, right, bottom = self.facts["regions"][region] if region else (0, 0, WIDTH, HEIGHT)
            top = round(self.locate(below)[1]) + 10 if below else top
            if spot := self.find(text, (left, top, right, bottom)):
                return spot
            if region == "UI" and attempt:
                self.scroll(-1 if attempt % 4 == 3 else 1)
            time.sleep(1)
        return self.give_up(f'"{text}" is not on the screen')

    def cancel(self, task, title):
        """By the X of the progress bar under that panel's title."""
        self.click(self.facts["regions"]["UI"][2] - 50, self.locate(title, below="Fix")[1] + 30)
        self.wait_for_task(task, 5)

    def press(self, text, region="UI", below=None):
        self.click(*self.locate(text, region, below=below))

    def go_to(self, step):
        """By the buttons at the top of the sidebar, which lie in rows of three."""
        left, top, right, _ = self.facts["regions"]["UI"]
        row, column = divmod(STEPS.index(step), 3)
        self.click(left + (right - left - 30) * (column + 0.5) / 3, top + 45 + 20 * row)
        self.wait_for_step(step)

    def wait_for_step(self, step, seconds=60):
        return self.wait(step, lambda facts: facts.get("step") == step, seconds)

    def press_at_end(self, text):
        """The X or the field at the end of the sidebar's row that says `text`."""
        self.click(self.facts["regions"]["UI"][2] - 50, self.locate(text)[1])

    def scroll(self, way):
        left, top, _, _ = self.facts["regions"]["UI"]
        self.move(left + 12, top + 200)  # in the margin, where no list takes it
        self.key(*["Next"] if way > 0 else ["Prior"] * 3)

    def give_up(self, why):
        ImageGrab.grab(xdisplay=self.display).save(self.pictures / "failure.png")
        raise SystemExit(why)

    def shoot(self, name):
        self.settle()
        ImageGrab.grab(xdisplay=self.display).save(self.pictures / f"{name}.png")
        print(name, flush=True)
