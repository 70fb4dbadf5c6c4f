"""The browser lab, inline in a notebook."""

import html
import tempfile
from pathlib import Path
from typing import Any

from carom._library import call, encode, library
from carom._values import FilePath
from carom.scene import Scene, SceneLike


class Lab:
    """One HTML page that holds the lab and a scene. As the last value of a notebook's cell, it shows there."""

    def __init__(self, scene: Scene, height: int) -> None:
        self._scene = scene
        self.height = height
        with tempfile.TemporaryDirectory() as folder:
            self.html = self.save(Path(folder, "lab.html")).read_text(encoding="utf-8")

    def save(self, path: FilePath) -> Path:
        """Write the page, which needs no other file and no network."""
        with self._scene._handle as scene:
            call(library.carom_scene_write_lab, scene, encode(path))
        return Path(path)

    def _repr_html_(self) -> str:
        style = f"width: 100%; height: {int(self.height)}px; border: 0"
        return f'<iframe title="Carom lab" style="{style}" srcdoc="{html.escape(self.html)}"></iframe>'

    def __repr__(self) -> str:
        return "<Lab: show it in a notebook, or save() it and open that file>"


def lab(scene: SceneLike = "three-carts", /, *, pixels: int = 720, **keys: Any) -> Lab:
    """The lab, opened on a scene, `pixels` high. If Carom was built without it, the OutputError says how to get it."""
    return Lab(Scene(scene, **keys), pixels)
