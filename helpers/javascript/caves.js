// A cave generator: miners wander through rock, erosion rounds their tunnels, and pools fill the hollows.
//
//     levelwright connect -o caves.ron -- node caves.js
//     levelwright tune caves.ron --target floor=30..40 -o tuned.ron

"use strict";

const { serve } = require("./levelwright.js");

const SHORTEST_PATH_STEPS = 12;
const TUNNEL_STEPS = 60;

const description = {
  name: "caves",
  version: "1",
  params: [
    { key: "width", label: "Width", type: "int", min: 16, max: 128, default: 56, unit: "tiles", constant: true,
      help: "The width of the map." },
    { key: "height", label: "Height", type: "int", min: 16, max: 96, default: 36, unit: "tiles", constant: true,
      help: "The height of the map." },
    { key: "dug", label: "Dug", type: "float", min: 0.05, max: 0.6, default: [0.1, 0.3],
      help: "The share of the map that the miners dig, before erosion." },
    { key: "straightness", label: "Straightness", type: "float", min: 0, max: 0.95, default: [0.3, 0.8],
      help: "The chance that a miner keeps its heading. Low values dig chambers, and high ones tunnels." },
    { key: "style", label: "Style", type: "choice", options: ["cavern", "mine"],
      help: "A cavern's walls are eroded. A mine keeps its corners and pillars." },
    { key: "pools", label: "Pools", type: "bool", help: "Whether water lies in the middle of wide chambers." },
    { key: "gems", label: "Gems", type: "int", min: 0, max: 30, default: [3, 8], unit: "gems",
      help: "The most gems. They lie in nooks, so a smooth cave may have fewer." },
  ],
  metrics: [
    { key: "floor", label: "Floor", unit: "%", help: "The share of the map that is open, with its shallow pools." },
    { key: "water", label: "Water", unit: "%", help: "The share of the floor that is under water." },
    { key: "path_length", label: "Path length", unit: "steps", help: "The shortest way from the start to the exit." },
    { key: "nooks", label: "Nooks", unit: "tiles", help: "The floor tiles with rock on three sides." },
  ],
};

function generate({ seed, params }) {
  const { width, height } = params;
  const random = randomStream(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];

  // A cell is the number y * width + x. The border is never dug, so an open cell has all its neighbours.
  const cells = Array.from({ length: width * height }, (_, cell) => cell);
  const position = (cell) => [cell % width, Math.floor(cell / width)];
  const isInside = (cell) => {
    const [x, y] = position(cell);
    return x > 0 && y > 0 && x < width - 1 && y < height - 1;
  };
  const sides = [1, -1, width, -width];
  const around = [...sides, width + 1, width - 1, 1 - width, -1 - width];
  const centre = Math.floor(height / 2) * width + Math.floor(width / 2);
  const open = new Set([centre]);
  const countOpen = (cell, offsets) => offsets.filter((offset) => open.has(cell + offset)).length;

  // Each miner starts in the part that is dug already, so the cave is connected.
  const wanted = params.dug * cells.length;
  while (open.size < wanted) {
    let miner = pick([...open].slice(-2 * TUNNEL_STEPS));
    let heading = pick(sides);
    for (let step = 0; step < TUNNEL_STEPS && open.size < wanted; step++) {
      if (random() >= params.straightness) heading = pick(sides);
      if (isInside(miner + heading)) open.add((miner += heading));
    }
  }
  if (params.style === "cavern") {
    cells.filter((cell) => isInside(cell) && countOpen(cell, around) >= 5).forEach((cell) => open.add(cell));
  }

  const start = [...stepsFrom(centre, open, sides).keys()].pop();
  const [exit, pathLength] = [...stepsFrom(start, open, sides)].pop();
  if (pathLength < SHORTEST_PATH_STEPS) return { rejected: "the exit is too close to the start" };

  const free = [...open].filter((cell) => cell !== start && cell !== exit);
  const wide = new Set(free.filter((cell) => countOpen(cell, around) === around.length));
  const water = params.pools ? [...wide].filter((cell) => sides.every((side) => wide.has(cell + side))) : [];
  const nooks = [...open].filter((cell) => countOpen(cell, sides) === 1);
  const gems = nooks.filter((cell) => cell !== start && cell !== exit);
  while (gems.length > params.gems) gems.splice(Math.floor(random() * gems.length), 1);

  const tiles = cells.map((cell) => (open.has(cell) ? "." : countOpen(cell, around) > 0 ? "#" : " "));
  for (const cell of water) tiles[cell] = "~";
  for (const cell of gems) tiles[cell] = "g";
  tiles[start] = "S";
  tiles[exit] = "E";

  return {
    metrics: {
      floor: (100 * open.size) / cells.length,
      water: (100 * water.length) / open.size,
      path_length: pathLength,
      nooks: nooks.length,
    },
    tiles: Array.from({ length: height }, (_, y) => tiles.slice(y * width, (y + 1) * width).join("")),
    content: { start: position(start), exit: position(exit), gems: gems.map(position) },
  };
}

/** Maps each open cell to its steps from `origin`, nearest first. */
function stepsFrom(origin, open, sides) {
  const steps = new Map([[origin, 0]]);
  // A Map's iterator also visits the entries that are added on the way, so it serves as the queue.
  for (const [cell, count] of steps) {
    for (const side of sides) {
      if (open.has(cell + side) && !steps.has(cell + side)) steps.set(cell + side, count + 1);
    }
  }
  return steps;
}

/** Gives numbers from 0 to below 1, since `Math.random` takes no seed. It is a counter under MurmurHash3's mixer. */
function randomStream(seed) {
  let counter = seed;
  return () => {
    counter = (counter + 0x9e3779b9) >>> 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

serve(description, generate);
