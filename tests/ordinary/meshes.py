"""The meshes of ordinary scenes. Each is a named unit shape about the z axis, which a scene scales."""

import math
import re
from pathlib import Path

Point = tuple[float, float, float]


def _turned(profile: list[tuple[float, float]], sides: int) -> list[list[Point]]:
    """Quads from (height, radius) pairs. Where a radius is 0, two corners are one, as some programs save them."""

    def corner(ring: int, side: int) -> Point:
        (height, radius), angle = profile[ring], 2 * math.pi * (side % sides) / sides
        return radius * math.cos(angle), radius * math.sin(angle), height

    return [
        [corner(ring, side), corner(ring, side + 1), corner(ring + 1, side + 1), corner(ring + 1, side)]
        for ring in range(len(profile) - 1)
        for side in range(sides)
    ]


def _faces(shape: str, sides: int) -> list[list[Point]]:
    if shape == "bowl":  # The lower half of the unit sphere.
        angles = [2 * math.pi * ring / sides for ring in range(sides // 4 + 1)]
        return _turned([(-math.cos(angle), math.sin(angle)) for angle in angles], sides)
    if shape == "funnel":
        return _turned([(-0.2, 0.25), (0, 0.25), (0.8, 1), (1.2, 1)], sides)
    if shape == "barrel":
        return _turned([(-1, 0), (-1, 1), (1, 1), (1, 0)], sides)
    # A level square from -1 to 1, in `sides` rows of tiles.
    marks = [2 * i / sides - 1 for i in range(sides + 1)]
    return [
        [(marks[i + di], marks[j + dj], 0) for di, dj in ((0, 0), (1, 0), (1, 1), (0, 1))]
        for i in range(sides)
        for j in range(sides)
    ]


def mesh_text(name: str) -> str:
    """The OBJ file that is called, say, bowl-24.obj."""
    shape, sides, _ = re.split(r"[-.]", name)
    faces = _faces(shape, int(sides))
    return "".join("".join(f"v {x:.7g} {y:.7g} {z:.7g}\n" for x, y, z in face) + "f -4 -3 -2 -1\n" for face in faces)


def write_meshes(scene: dict, folder: Path) -> None:
    for wall in scene.get("walls", []):
        if "mesh" in wall:
            (folder / wall["mesh"]).write_text(mesh_text(wall["mesh"]))
