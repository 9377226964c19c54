"""Writes examples/tentacle: a tentacle at rest and in five example shapes, as OBJ files.

usage: python3 scripts/make_tentacle.py

It stands on the origin, one unit tall along y, with its suckers facing +x. Vertex 0 is the tip,
vertex 1 the middle of the base, and vertices 2 to 13 the rim of the base.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

Vector = tuple[float, float, float]
# Radians for each unit of length, about the tentacle's own x, y and z, at a height from 0 to 1.
Curvature = Callable[[float], Vector]

SIDES = 12
RINGS = 52
BASE_RADIUS = 0.085
TIP_RADIUS = 0.012
SPINE_STEPS = 400

BACK: Vector = (0.50, 0.16, 0.52)
BELLY: Vector = (0.96, 0.50, 0.48)
SUCKER_RIM: Vector = (1.00, 0.88, 0.76)
SUCKER_CUP: Vector = (0.72, 0.26, 0.36)
# Loops from the skin inward: width in quads, rise in radii of the tentacle, and colour.
SUCKER_PROFILE = [(0.9, 0.0, BELLY), (0.85, 0.26, SUCKER_RIM), (0.55, 0.28, SUCKER_RIM)]

SHAPES: dict[str, Curvature] = {
    "rest": lambda height: (0, 0, 0),
    "curl": lambda height: (0, 0, -0.6 - 19 * height**2),
    "arch": lambda height: (0, 0, 1 + 3 * height),
    "left": lambda height: (-1 - 5 * height**2, 0, 0),
    "right": lambda height: (1 + 2 * height, 1.5, 0),
    "wave": lambda height: (0, 0, 4.5 * math.cos(2.4 * math.pi * height)),
}


@dataclass
class Vertex:
    place: Vector
    color: Vector


def mix(a: Vector, b: Vector, share_of_b: float) -> Vector:
    x, y, z = (p + share_of_b * (q - p) for p, q in zip(a, b))
    return x, y, z


def add(a: Vector, b: Vector, times: float) -> Vector:
    return a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]


def turned(vector: Vector, axis: int, angle: float) -> Vector:
    result = list(vector)
    u, v = (axis + 1) % 3, (axis + 2) % 3
    result[u] = vector[u] * math.cos(angle) - vector[v] * math.sin(angle)
    result[v] = vector[u] * math.sin(angle) + vector[v] * math.cos(angle)
    return result[0], result[1], result[2]


def bent(place: Vector, curvature: Curvature) -> Vector:
    """Carries a point down the spine to the base, turning it at each step."""
    step = place[1] / SPINE_STEPS
    point: Vector = (place[0], 0, place[2])
    for i in reversed(range(SPINE_STEPS)):
        point = add(point, (0, 1, 0), step)
        for axis, rate in enumerate(curvature((i + 0.5) * step)):
            point = turned(point, axis, rate * step)
    return point


def skin_index(ring: int, side: int) -> int:
    return 2 + ring * SIDES + side % SIDES


def skin_vertices() -> list[Vertex]:
    """Rings close up as they narrow, so that every quad is about square."""
    vertices = [Vertex((0, 1, 0), BELLY), Vertex((0, 0, 0), BACK)]
    for ring in range(RINGS):
        radius = BASE_RADIUS * (TIP_RADIUS / BASE_RADIUS) ** (ring / (RINGS - 1))
        height = (1 - TIP_RADIUS) * (BASE_RADIUS - radius) / (BASE_RADIUS - TIP_RADIUS)
        for side in range(SIDES):
            place = turned((radius, height, 0), 1, 2 * math.pi * side / SIDES)
            vertices.append(Vertex(place, mix(BACK, BELLY, ((1 + place[0] / radius) / 2) ** 2)))
    return vertices


def add_sucker(vertices: list[Vertex], ring: int, side: int) -> list[list[int]]:
    """Raises a cup about a vertex of the skin, and gives the faces that replace its four quads."""
    middle = skin_index(ring, side)
    centre = vertices[middle].place
    outward: Vector = (centre[0], 0, centre[2])
    around = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]
    loops = [[skin_index(ring + up, side + along) for up, along in around]]
    for width, rise, color in SUCKER_PROFILE:
        loops.append(list(range(len(vertices), len(vertices) + len(around))))
        for offset, index in zip(around, loops[0]):
            place = mix(centre, vertices[index].place, width / math.hypot(*offset))
            vertices.append(Vertex(add(place, outward, rise), color))
    vertices[middle] = Vertex(add(centre, outward, 0.05), SUCKER_CUP)

    faces = [[loops[-1][i - 1], loops[-1][i], middle] for i in range(len(around))]
    for outer, inner in zip(loops, loops[1:]):
        faces += [[outer[i - 1], outer[i], inner[i], inner[i - 1]] for i in range(len(around))]
    return faces


def make_tentacle() -> tuple[list[Vertex], list[list[int]]]:
    vertices = skin_vertices()
    suckers = [(ring, 1 if ring % 4 == 0 else -1) for ring in range(2, RINGS - 2, 2)]
    covered = {skin_index(ring - i, side - j)
               for ring, side in suckers for i in (0, 1) for j in (0, 1)}
    faces = []
    for side in range(SIDES):
        faces.append([1, skin_index(0, side + 1), skin_index(0, side)])
        faces.append([0, skin_index(RINGS - 1, side), skin_index(RINGS - 1, side + 1)])
        for ring in range(RINGS - 1):
            if skin_index(ring, side) not in covered:
                faces.append([skin_index(ring + up, side + along)
                              for up, along in ((0, 0), (0, 1), (1, 1), (1, 0))])
    for ring, side in suckers:
        faces += add_sucker(vertices, ring, side)
    return vertices, faces


def numbers(vector: Vector, decimals: int) -> str:
    # Adding zero turns -0 into 0.
    return " ".join(f"{round(number, decimals) + 0.0:g}" for number in vector)


def main() -> None:
    folder = Path(__file__).resolve().parent.parent / "examples" / "tentacle"
    folder.mkdir(exist_ok=True)
    vertices, faces = make_tentacle()
    for name, curvature in SHAPES.items():
        lines = ["# Made by scripts/make_tentacle.py"]
        for vertex in vertices:
            color = f" {numbers(vertex.color, 2)}" if name == "rest" else ""
            lines.append(f"v {numbers(bent(vertex.place, curvature), 4)}{color}")
        lines += ["f " + " ".join(str(index + 1) for index in face) for face in faces]
        (folder / f"{name}.obj").write_text("\n".join(lines) + "\n", encoding="ascii")


if __name__ == "__main__":
    main()
