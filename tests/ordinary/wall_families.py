"""Ordinary scenes with curved, jointed and moving walls. They have the seeds after those of families.py."""

import math

from .draft import Draft, G, typed


def _room_for(draft, count, packing):
    """The radius of a round space that has room for so many."""
    return typed(0.7 * draft.side_for(count, packing))


def _scatter_within(draft, count, centre, radius, moving):
    """Add bodies at random that lie wholly inside a ball."""
    reach = radius - draft.radius
    for _ in range(200 * count):
        offset = draft.dice.vector(draft.dimension, reach)
        if len(draft.bodies) < count and math.hypot(*offset) < 0.99 * reach:
            position = [round(x + dx, 6) for x, dx in zip(centre, offset, strict=True)]
            draft.add(position, draft.some_radius(), draft.some_velocity() if moving else None)


def _turning(draft, radius):
    """A rate at which a drum of that radius tumbles its load."""
    return typed(draft.dice.one_of(-1, 1) * draft.dice.between(0.05, 0.7) * math.sqrt(G / radius))


def bowl(dice):
    """Balls let go on the side of a bowl, or dropped into it. It is a half circle, a sphere or a turned dish."""
    draft = Draft(dice, dice.one_of(2, 3, 3), gravity=True)
    count = dice.count(1, 30)
    size, origin = _room_for(draft, count, dice.between(0.03, 0.2)), [0] * draft.dimension
    if draft.dimension == 2:
        draft.walls.append({"center": origin, "radius": size, "arc": [math.pi, 2 * math.pi]})
    elif dice.chance(0.6):
        draft.walls.append({"center": origin, "radius": size})
    else:
        profile = [[-size, 0], [-size, typed(size / 2)], [typed(-size / 2), size], [size, size]]
        draft.walls.append({"point": origin, "axis": [0, 0, 1], "profile": profile})
    if "center" in draft.walls[0] and dice.chance(0.6):
        radius, angle = draft.some_radius(), dice.between(0.2, 1.4)
        position = draft.at((size - radius) * math.sin(angle), -(size - radius) * math.cos(angle))
        draft.add(position, radius, draft.at(0, 0, dice.one_of(0, draft.speed)))
    _scatter_within(draft, count, origin, size, moving=dice.chance(0.3))
    return draft


def loop(dice):
    """Balls run along a floor into a quarter, half or three quarters of a loop."""
    draft = Draft(dice, 2, gravity=True)
    size = typed(draft.radius * dice.between(4, 15))
    end = dice.one_of(0, 0.5, 0.5, 1) * math.pi
    draft.floor()
    for _ in range(dice.count(1, 4)):
        radius, speed = draft.some_radius(), typed(dice.between(1, 3) * math.sqrt(G * size))
        draft.add([-dice.between(0.1, 3) * size, radius], radius, [speed, 0])
    draft.walls.append({"name": "loop", "center": [0, size], "radius": size, "arc": [-math.pi / 2, end]})
    return draft


def billiard(dice):
    """A gas inside a circle, a sphere or a stadium, or round a fixed body that is shaken, without gravity."""
    draft = Draft(dice, dice.one_of(2, 2, 3), gravity=False)
    count = dice.count(1, 40)
    size, origin = _room_for(draft, count, dice.between(0.03, 0.2)), [0] * draft.dimension
    if draft.dimension == 2 and dice.chance(0.5):
        for side in (-1, 1):
            arc = [-side * math.pi / 2, (2 - side) * math.pi / 2]
            draft.walls.append({"center": [side * size, 0], "radius": size, "arc": arc})
            draft.walls.append({"from": [-size, side * size], "to": [size, side * size]})
    else:
        draft.walls.append({"center": origin, "radius": size})
    if dice.chance(0.3):
        stroke = draft.at(typed(size / 10), 0)
        draft.add(origin, typed(size / 8), fixed=True, amplitude=stroke, frequency=dice.one_of(0.5, 1, 2))
    _scatter_within(draft, count + len(draft.bodies), origin, size, moving=True)
    return draft


def drum(dice):
    """Grains in a turning drum: round, or in 2D a polygon."""
    draft = Draft(dice, dice.one_of(2, 2, 3), gravity=True)
    count = dice.count(1, 60)
    size, origin = _room_for(draft, count, dice.between(0.1, 0.3)), [0] * draft.dimension
    spin, clear = _turning(draft, size), size
    if draft.dimension == 3:
        profile = [[-size, 0], [-size, size], [size, size], [size, 0]]
        draft.walls.append({"point": origin, "axis": [0, 1, 0], "profile": profile, "spin": [0, spin, 0]})
    elif dice.chance(0.6):
        draft.walls.append({"center": origin, "radius": size, "spin": spin})
    else:
        sides = dice.one_of(4, 6, 8, 24)
        angles, clear = [2 * math.pi * i / sides for i in range(sides)], size * math.cos(math.pi / sides)
        points = [[typed(size * math.cos(angle)), typed(size * math.sin(angle))] for angle in angles]
        draft.walls.append({"points": [[round(x, 9) for x in point] for point in points], "closed": True, "spin": spin})
    _scatter_within(draft, count, origin, clear, moving=False)
    return draft


def turntable(dice):
    """Balls on a turning table, which may have a rim."""
    draft = Draft(dice, 3, gravity=True)
    count = dice.count(1, 10)
    size, spin = typed(draft.radius * (6 + 2 * count)), [0, 0, dice.between(0.5, 6)]
    draft.floor(spin=spin)
    if dice.chance(0.5):
        rim = {"from": [0, 0, 0], "to": [0, 0, size], "radius": size}
        draft.walls.append({**rim, "spin": spin} if dice.chance(0.5) else rim)
    while len(draft.bodies) < count:
        radius = draft.some_radius()
        draft.add([*dice.vector(2, 0.6 * size), radius], radius, [*dice.vector(2, draft.speed / 2), 0])
    return draft


def track(dice):
    """Balls dropped on a chain of segments, hilly or a smooth valley, which may be shaken."""
    draft = Draft(dice, 2, gravity=True)
    count, pieces = dice.count(1, 25), dice.one_of(4, 8, 20, 60)
    half = draft.side_for(count, 0.15)
    bumps = dice.one_of(0, 0.5, 1) * half / pieces
    marks = [2 * i / pieces - 1 for i in range(pieces + 1)]
    points = [[typed(x * half), typed(0.6 * half * x * x + dice.between(0, 1) * bumps)] for x in marks]
    draft.walls.append({"name": "track", "points": [[-half, 4 * half], *points, [half, 4 * half]]})
    if dice.chance(0.2):
        frequency = dice.one_of(1, 2, 5)
        stroke = typed(dice.between(0.2, 1.5) * G / (2 * math.pi * frequency) ** 2)
        draft.walls[0] |= {"amplitude": dice.one_of([stroke, 0], [0, stroke]), "frequency": frequency}
    draft.scatter(count, [-half, 0.9 * half], [half, 2 * half], moving=dice.chance(0.3))
    return draft


def funnel(dice):
    """Balls fall into a cone, which is closed or has a mouth above a floor."""
    draft = Draft(dice, 3, gravity=True)
    count = dice.count(1, 40)
    size = _room_for(draft, count, 0.15)
    mouth, height = typed(draft.radius * dice.one_of(0, 0, 0.7, 1.5, 2.5)), typed(size * dice.one_of(0.6, 1, 2, 3))
    draft.walls.append({"from": [0, 0, 0], "to": [0, 0, height], "radius": [mouth, typed(1.5 * size)]})
    draft.half_space([0, 0, -size], [0, 0, 1], name="floor")
    if dice.chance(0.2):
        draft.add([0, 0, height], draft.radius)
    _scatter_within(draft, count, [0, 0, height + size / 2], size, moving=False)
    return draft


def mesh(dice):
    """Balls in a bowl, a funnel or a turning barrel of triangles, or on a floor of them."""
    draft = Draft(dice, 3, gravity=True)
    count, shape = dice.count(1, 40), dice.one_of("bowl", "funnel", "barrel", "floor")
    size = typed(1.3 * _room_for(draft, count, dice.between(0.1, 0.25)))
    wall = {"mesh": f"{shape}-{dice.one_of(8, 12, 24, 48)}.obj", "scale": size}
    if shape == "barrel":
        wall["spin"] = dice.one_of([0, 0, _turning(draft, size)], [_turning(draft, size), 0, 0])
    else:
        draft.half_space([0, 0, -2 * size], [0, 0, 1], name="ground")
    lift = {"funnel": 1.4 * size, "floor": 0.8 * size}.get(shape, 0)
    if shape == "floor":
        radius = draft.some_radius()
        draft.add([typed(-0.8 * size), 0, radius], radius, [draft.speed, dice.one_of(0, draft.speed / 3), 0])
    _scatter_within(draft, count, [0, 0, lift], 0.8 * size, moving=dice.chance(0.3))
    draft.walls.append(wall)
    return draft


def paddle(dice):
    """A paddle stirs balls in a box, and clears its sides by more than a ball."""
    draft = Draft(dice, 2, gravity=dice.chance(0.6))
    count = dice.count(1, 30)
    side = typed(draft.side_for(count, 0.15) + 8 * draft.radius)
    draft.box, middle, arm = [side, side], side / 2, typed(side / 2 - dice.between(3, 5) * draft.radius)
    ends = {"from": [middle - arm, middle], "to": [middle + arm, middle]}
    draft.walls.append({"name": "paddle", **ends, "pivot": [middle, middle], "spin": _turning(draft, middle)})
    draft.scatter(count, [0, 0], draft.box, moving=not draft.gravity)
    return draft


def press(dice):
    """A piston with a mass is pushed on to a gas or a pile, perhaps against drag."""
    draft = Draft(dice, dice.one_of(1, 2, 2, 3), gravity=dice.chance(0.5))
    count = dice.count(1, 8 if draft.dimension == 1 else 40)
    side = draft.side_for(count + 2, dice.between(0.05, 0.25))
    mass = dice.one_of(1, 2, 5, 10, 50)
    keys = {"mass": mass, "force": typed(mass * dice.one_of(0.2, 1, 3, G))}
    if dice.chance(0.3):
        keys["drag"] = typed(mass * dice.log_between(0.1, 3))
    draft.floor()
    draft.sides(0, side)
    draft.half_space(draft.at(0, side), draft.at(0, -1), name="piston", **keys)
    draft.scatter(count, [0] * draft.dimension, [side] * draft.dimension, moving=True)
    return draft


# Each family, and how many scenes in a hundred are of it.
WALL_FAMILIES = {
    bowl: 15,
    loop: 6,
    billiard: 7,
    drum: 15,
    turntable: 5,
    track: 11,
    funnel: 11,
    mesh: 15,
    paddle: 5,
    press: 10,
}
