"""Wraps a library as a generator: tcod splits the map into rooms and finds the way through them.

    pip install tcod
    levelwright connect -o bsp.ron -- python3 bsp.py
"""

import random

import numpy
import tcod.bsp
import tcod.los
import tcod.path
import tcod.random

import levelwright

DESCRIPTION = {
    "name": "bsp",
    "version": f"1 with tcod {tcod.__version__}",
    "params": [
        {"key": "width", "label": "Width", "type": "int", "min": 24, "max": 120, "default": [40, 72],
         "unit": "tiles", "help": "The width of the map."},
        {"key": "height", "label": "Height", "type": "int", "min": 24, "max": 80, "default": [28, 44],
         "unit": "tiles", "help": "The height of the map."},
        {"key": "depth", "label": "Depth", "type": "int", "min": 1, "max": 8, "default": [3, 6],
         "unit": "splits", "help": "The most times that a part of the map is split in two."},
        {"key": "min_cell", "label": "Smallest cell", "type": "int", "min": 5, "max": 12, "default": [6, 10],
         "unit": "tiles", "help": "No split leaves a part narrower than this. Each part holds one room."},
        {"key": "room_size", "label": "Room size", "type": "float", "min": 0.3, "max": 1.0, "default": [0.3, 0.8],
         "help": "The least share of its cell's width and height that a room takes."},
        {"key": "loops", "label": "Loops", "type": "int", "min": 0, "max": 10, "default": [0, 3],
         "unit": "corridors", "help": "Extra corridors between rooms that are picked at random."},
    ],
    "metrics": [
        {"key": "rooms", "label": "Rooms", "unit": "rooms", "help": "The number of rooms."},
        {"key": "floor", "label": "Floor", "unit": "%", "help": "The share of the map that can be walked on."},
        {"key": "corridors", "label": "Corridors", "unit": "%", "help": "The share of the floor outside rooms."},
        {"key": "path_length", "label": "Path length", "unit": "steps",
         "help": "The shortest way from the start to the exit, which is in the farthest room."},
    ],
}


def generate(request):
    params, rng = request["params"], random.Random(request["seed"])
    tree = tcod.bsp.BSP(0, 0, params["width"], params["height"])
    splits = tcod.random.Random(tcod.random.MERSENNE_TWISTER, rng.getrandbits(31))
    tree.split_recursive(params["depth"], params["min_cell"], params["min_cell"], 1.5, 1.5, splits)

    # Arrays are indexed by [x, y]. Children come before their parent, which joins their two nearest rooms.
    floor = numpy.zeros((params["width"], params["height"]), dtype=bool)
    rooms, centres, links = [], {}, []
    for node in tree.post_order():
        if node.children:
            left, right = (centres[child] for child in node.children)
            links.append(min(((a, b) for a in left for b in right), key=manhattan_distance))
            centres[node] = left + right
        else:
            x, width = shrink(node.x, node.width, params["room_size"], rng)
            y, height = shrink(node.y, node.height, params["room_size"], rng)
            floor[x : x + width, y : y + height] = True
            rooms.append({"x": x, "y": y, "width": width, "height": height})
            centres[node] = [(x + width // 2, y + height // 2)]
    if len(rooms) < 2:
        return {"rejected": "the map was not split"}

    room_area = floor.sum()
    links += [rng.sample(centres[tree], 2) for _ in range(params["loops"])]
    for a, b in links:
        corner = rng.choice([(a[0], b[1]), (b[0], a[1])])
        for end in (a, b):
            floor[tuple(tcod.los.bresenham(corner, end).T)] = True

    start = centres[tree][0]
    steps = tcod.path.maxarray(floor.shape)
    steps[start] = 0
    tcod.path.dijkstra2d(steps, floor, cardinal=1, diagonal=0, out=steps)
    goal = max(centres[tree], key=lambda centre: steps[centre])

    return {
        "metrics": {
            "rooms": len(rooms),
            "floor": 100 * floor.mean(),
            "corridors": 100 * (1 - room_area / floor.sum()),
            "path_length": steps[goal],
        },
        "tiles": draw(floor, start, goal),
        "content": {"rooms": rooms, "start": start, "exit": goal},
    }


def shrink(start, length, least_share, rng):
    """Gives a room's start and length along one side of its cell, with space for a wall at both ends."""
    inner = length - 2
    size = max(3, round(inner * rng.uniform(least_share, 1)))
    return start + 1 + rng.randint(0, inner - size), size


def manhattan_distance(pair):
    (ax, ay), (bx, by) = pair
    return abs(ax - bx) + abs(ay - by)


def draw(floor, start, goal):
    tiles = numpy.full(floor.shape, " ")
    for x, y in numpy.argwhere(floor):
        tiles[x - 1 : x + 2, y - 1 : y + 2] = "#"
    tiles[floor] = "."
    tiles[start], tiles[goal] = "S", "E"
    return ["".join(row) for row in tiles.T]


if __name__ == "__main__":
    levelwright.serve(DESCRIPTION, generate)
