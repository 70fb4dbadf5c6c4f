"""Small random scenes with every kind of event. Each maker takes a seeded generator and a dimension."""

import math


def vector(random, dimension, size):
    return [round(random.uniform(-size, size), 2) for _ in range(dimension)]


def down(dimension):
    return [0] * (dimension - 1) + [-9.81]


def balls(random, dimension, count=3, spin=0):
    """In a row along x, a little out of line, and heading for the middle."""
    bodies = []
    for k in range(count):
        x = 1.7 * (k - (count - 1) / 2)
        body = {"name": "ABCDE"[k], "radius": random.choice([0.3, 0.5]), "mass": round(random.uniform(0.5, 4), 1)}
        body["position"] = [x, *vector(random, dimension - 1, 0.3)]
        body["velocity"] = [round(random.uniform(-0.5, 0.5) - 1.5 * x, 2), *vector(random, dimension - 1, 0.4)]
        if spin and dimension > 1:
            body["spin"] = vector(random, 3, spin) if dimension == 3 else vector(random, 1, spin)[0]
        bodies.append(body)
    return bodies


def material(random, dimension, rough=True):
    law = {"restitution": random.choice([0.3, 0.5, 0.8, 1])}
    return law | {"friction": random.choice([0.05, 0.3, 0.9])} if rough and dimension > 1 else law


def box(dimension, **more):
    return {"min": [-3] * dimension, "max": [3] * dimension, **more}


def gas(random, dimension):
    law = material(random, dimension)
    return {"until": 4, "box": box(dimension), "material": law, "bodies": balls(random, dimension, spin=8)}


def falling(random, dimension):
    bodies = balls(random, dimension)
    bodies[1] |= {"fixed": True, "velocity": [0] * dimension}
    scene = {"until": 1.2, "gravity": down(dimension), "box": box(dimension), "bodies": bodies}
    return scene | {"material": {"restitution": 0.8}}


def periodic(random, dimension):
    return gas(random, dimension) | {"box": box(dimension, boundary="periodic"), "until": 12}


def sheared(random, dimension):
    scene = {"until": 20, "material": {"restitution": 0.9}, "bodies": balls(random, dimension)}
    return scene | {"box": box(dimension, boundary="periodic", shear_rate=0.4)}


def growing(random, dimension):
    scene = gas(random, dimension)
    return scene | {"until": 2, "bodies": [body | {"growth": 0.05} for body in scene["bodies"]]}


def with_wall(random, dimension, **wall):
    rest = [0] * (dimension - 1)
    walls = [{"name": "end", "point": [2.6, *rest], "normal": [-1, *rest], **wall}]
    bodies = balls(random, dimension, 2, spin=5)
    for body in bodies:
        body["velocity"][0] += 3
    return {"until": 2, "walls": walls, "material": material(random, dimension), "bodies": bodies}


def piston(random, dimension):
    return with_wall(random, dimension, mass=5, force=0.3)


def moving_wall(random, dimension):
    return with_wall(random, dimension, velocity=[-0.5] + [0] * (dimension - 1))


def shaken_wall(random, dimension):
    return with_wall(random, dimension, amplitude=0.1, frequency=2)


def hot_wall(random, dimension):
    return with_wall(random, dimension, temperature=2)


def bowl(random, dimension):
    scene = {"until": 1.5, "gravity": down(dimension), "walls": [{"center": [0] * dimension, "radius": 3}]}
    return scene | {"material": {"restitution": 0.9}, "bodies": balls(random, dimension, 2)}


def wells(random, dimension):
    well = {"range": 1.4, "depth": random.choice([1, 5, -1, -20])}
    return {"until": 4, "box": box(dimension), "material": {"well": well}, "bodies": balls(random, dimension)}


def strings(random, dimension):
    bodies = balls(random, dimension, 2, spin=0)
    links = [{"name": "tie", "kind": "string", "between": ["A", "B"], "length": 2.5, "restitution": 1}]
    links.append({"name": "leash", "kind": "string", "between": ["A"], "to": [0] * dimension, "length": 2})
    links[1]["restitution"] = 1
    return {"until": 4, "bodies": bodies, "links": links}


def chain(random, dimension):
    """Two balls on a rod hang by a string, and a third is loose."""
    string = {"kind": "string", "between": ["B"], "to": [0] * (dimension - 1) + [1], "length": 2}
    links = [{"kind": "rod", "between": ["A", "B"]}, string]
    return gas(random, dimension) | {"until": 2, "gravity": down(dimension), "links": links}


def row(random, dimension):
    """One ball strikes others that touch."""
    rest = [0] * (dimension - 1)
    bodies = [
        {"name": "ABCD"[k], "position": [k, *rest], "radius": 0.5, "mass": random.choice([1, 2])} for k in range(4)
    ]
    bodies[0] |= {"position": [-1, *rest], "velocity": [3, *vector(random, dimension - 1, 0.5)]}
    return {"until": 1, "material": material(random, dimension, random.random() < 0.5), "bodies": bodies}


def row_in_order(random, dimension):
    return row(random, dimension) | {"events": {"simultaneous": "in_order"}}


def table(random, dimension):
    return {
        "until": 5,
        "table": {"friction": 0.1},
        "material": {"restitution": 0.8},
        "bodies": balls(random, dimension),
    }


def cloth(random, dimension):
    bodies = balls(random, dimension, 2, spin=5)
    for body in bodies:
        body["position"][-1], body["velocity"][-1] = body["radius"], 0
        body["velocity"][0] *= 3
    floor = {"name": "floor", "point": [0] * dimension, "normal": [0] * (dimension - 1) + [1]}
    law = {"restitution": 0.5, "friction": 0.2, "rolling_friction": 0.05}
    return {"until": 6, "gravity": down(dimension), "walls": [floor], "material": law, "bodies": bodies}


def sticky(random, dimension):
    return {"until": 2, "material": {"sticky": True}, "bodies": balls(random, dimension, spin=3)}


def blocks(random, dimension):
    bodies = balls(random, dimension, spin=4)
    for body in bodies[:2]:
        del body["radius"]
        body |= {"size": [0.9, 0.5], "angle": round(random.uniform(0, math.pi), 2)}
    law = material(random, dimension, random.random() < 0.8)
    return {"until": 3, "box": box(dimension), "material": law, "bodies": bodies}


def dropped_blocks(random, dimension):
    return blocks(random, dimension) | {"gravity": down(dimension), "until": 1.3}


def hinged(random, dimension):
    scene = blocks(random, dimension)
    scene["bodies"][1]["velocity"] = [0, 0]
    link = {"name": "pin", "kind": "hinge", "between": ["B"]}
    return scene | {"links": [link | ({"breaks_at": 50} if random.random() < 0.3 else {})]}


def swinging(random, dimension):
    bodies = blocks(random, dimension)["bodies"][:1]
    corner = [bodies[0]["position"][0] + 0.2, bodies[0]["position"][1]]
    link = {"name": "cord", "kind": "string", "between": ["A"], "from": corner, "to": [-1, 1], "length": 2}
    return {"until": 1.5, "gravity": down(2), "bodies": bodies, "links": [link | {"restitution": 0.4}]}


def pendulum(random, dimension):
    """A ball strikes a bob that hangs by a rod or a string."""
    ball, bob = balls(random, dimension, 2)
    bob["velocity"] = [0] * dimension
    link = {"name": "arm", "kind": random.choice(["rod", "string"]), "between": ["B"], "to": list(bob["position"])}
    link["to"][1] = -3
    ball["position"][1:] = [bob["position"][1] + 0.3, *bob["position"][2:]]
    law = material(random, dimension, random.random() < 0.3)
    return {"until": 2, "material": law, "bodies": [ball, bob], "links": [link]}


def mechanism(random, dimension):
    """Two blocks are joined, and a ball strikes one."""
    scene = blocks(random, dimension)
    link = random.choice(
        [
            {"kind": "hinge", "at": [-0.8, 0.1]},
            {"kind": "hinge", "at": [-0.8, 0.1], "spin": 1},
            {"kind": "weld"},
            {"kind": "slider", "axis": [1, 0.2]},
            {"kind": "rod", "from": [-1.6, 0.1]},
        ]
    )
    law = random.choice([{"sticky": True}, {"restitution": 0.6}, {"restitution": 0.6}, scene["material"]])
    return scene | {"material": law, "links": [link | {"between": ["A", "B"]}]}


def door(random, dimension):
    scene = hinged(random, dimension)
    x, y = scene["bodies"][1]["position"]
    law = {"sticky": True} if random.random() < 0.3 else scene["material"]
    return scene | {"material": law, "links": [{"name": "pin", "kind": "hinge", "between": ["B"], "at": [x, y + 0.4]}]}


def atwood(random, dimension):
    bodies = [
        {"name": name, "position": [x, y], "radius": 0.1, "mass": round(random.uniform(*masses), 1)}
        for name, x, y, masses in (("A", -0.5, -2, (2, 4)), ("B", 0.5, -2.8, (0.5, 1.5)))
    ]
    link = {"name": "cord", "kind": "string", "between": ["A", "B"], "over": [[-0.5, 1], [0.5, 1]]}
    scene = {"until": 3, "gravity": down(2), "box": box(2), "bodies": bodies, "links": [link]}
    return scene | {"material": {"restitution": random.choice([0, 0.4])}}


def sliding_blocks(random, dimension):
    bodies = balls(random, dimension)
    for body in bodies:
        del body["radius"]
        body |= {"size": [0.8, random.choice([0.2, 0.2, 0.3])]}
        body["position"][1], body["velocity"][1] = body["size"][1] / 2 - 3, 0
    law = {"restitution": 0.5, "friction": random.choice([0.05, 0.2])}
    return {"until": 4, "gravity": down(2), "box": box(2), "material": law, "bodies": bodies}


def wedge(random, dimension):
    """One ball strikes two at the same instant."""
    rest = [0] * (dimension - 2)
    bodies = [
        {"name": name, "position": [x, y, *rest], "radius": 0.5, "mass": random.choice([1, 2, 3])}
        for name, x, y in (("A", -2, 0), ("B", 0, 0.6), ("C", 0, -0.6))
    ]
    bodies[0]["velocity"] = [3, 0, *rest]
    return {"until": 1, "material": material(random, dimension, random.random() < 0.5), "bodies": bodies}


def periodic_blocks(random, dimension):
    return blocks(random, dimension) | {"box": box(dimension, boundary="periodic"), "until": 12}


# Each maker, with the dimensions that each model takes it in.
KINDS = {
    gas: {"events": "123", "rigid": "12", "impulse": "123", "spring": "1"},
    falling: {"events": "123", "rigid": "2", "impulse": "2"},
    periodic: {"events": "123", "rigid": "2"},
    sheared: {"events": "23"},
    growing: {"events": "123"},
    piston: {"events": "123", "rigid": "12", "impulse": "2"},
    moving_wall: {"events": "123", "rigid": "2", "impulse": "2"},
    shaken_wall: {"events": "12", "rigid": "2"},
    hot_wall: {"events": "13"},
    bowl: {"events": "23", "rigid": "2"},
    wells: {"events": "123"},
    strings: {"events": "123", "rigid": "12", "impulse": "23"},
    row: {"events": "123", "rigid": "2", "impulse": "2"},
    row_in_order: {"events": "12"},
    table: {"events": "12", "rigid": "2"},
    cloth: {"events": "3", "rigid": "2"},
    sticky: {"events": "1", "rigid": "12", "impulse": "23"},
    blocks: {"rigid": "2", "impulse": "2"},
    dropped_blocks: {"rigid": "2", "impulse": "2"},
    hinged: {"rigid": "2", "impulse": "2"},
    swinging: {"rigid": "2", "impulse": "2"},
    pendulum: {"rigid": "2", "impulse": "23"},
    mechanism: {"rigid": "2"},
    door: {"rigid": "2"},
    atwood: {"rigid": "2"},
    sliding_blocks: {"rigid": "2"},
    wedge: {"events": "23", "rigid": "2"},
    periodic_blocks: {"rigid": "2"},
}
