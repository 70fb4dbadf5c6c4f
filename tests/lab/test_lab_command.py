"""`carom lab`. The page itself is tested in a browser, from lab/tests."""

import base64
import json
import os
import re
from pathlib import Path

SCENE = "# Mine\ntitle: </script>\nbodies: [{position: 0, radius: 1}]\n"


def scene_in(page):
    data = re.search(r'<script id="scene" type="text/plain">([^<]*)</script>', Path(page).read_text(encoding="utf-8"))
    return json.loads(base64.b64decode(data[1], validate=True))


def test_output_holds_the_scene_as_written(carom):
    carom("lab", "-", "--output", "lab.html", input=SCENE)
    assert scene_in(carom.folder / "lab.html") == {"text": SCENE, "files": {}}
    assert (carom.folder / "lab.html").stat().st_size < 2e6


def test_flags_reach_the_scene(carom):
    flags = ["--set", "overhang=2 cm", "--set", "bodies.board.name=pan tostado", "--set", "stop=null", "--until", "0.3"]
    carom("lab", "board", *flags, "--output", "lab.html")
    carried = carom.json("run", carom.scene(scene_in(carom.folder / "lab.html")["text"]))
    assert carried["bodies"] == carom.json("run", "board", *flags)["bodies"]


def test_a_bad_scene_or_path_overwrites_nothing(carom):
    page = carom.scene("yesterday's handout", "lab.html")
    assert "scene.yaml:1:" in carom("lab", carom.scene("bodys: []"), "--output", page, status=2).stderr
    assert page.read_text() == "yesterday's handout"
    scene = carom.scene(SCENE)
    carom("lab", scene, "--output", scene, status=2)
    assert scene.read_text() == SCENE
    assert "absent" in carom("lab", "--output", "absent/lab.html", status=1).stderr


def test_the_browser_is_given_the_page(carom):
    browser = carom.scene('#!/bin/sh\ncp "$1" shown.html\n', "browser")
    browser.chmod(0o755)
    environment = {**os.environ, "TMPDIR": str(carom.folder)}
    carom("lab", env={**environment, "BROWSER": str(browser)})
    assert "Three carts" in scene_in(carom.folder / "shown.html")["text"]

    said = carom("lab", "--language", "en", env={**environment, "BROWSER": "false"}, status=1).stderr
    assert Path(re.search(r"open (\S+) in one", said)[1]).is_file()
