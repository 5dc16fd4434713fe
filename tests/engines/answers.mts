// Asks the npm package what tests/suite/engines.rs asks Rust. It is TypeScript, so that the types are checked too.
// Usage: node answers.mjs PACK RECIPE...

import assert from "node:assert";
import { readFile } from "node:fs/promises";

import { LevelwrightError, Pack, Recipe } from "levelwright";

const [folder, ...names] = process.argv.slice(2);
const say = (answer: unknown) => console.log(`= ${JSON.stringify(answer)}`);
const error = (code: LevelwrightError["code"], words: string) => (thrown: unknown) =>
  thrown instanceof LevelwrightError && thrown.code === code && thrown.message.includes(words);

const pack = await Pack.load(folder);
for (const recipe of names.map((name) => pack.recipe(name))) {
  for (let seed = 0; seed < 20; seed++) say(recipe.generate(seed));
}
say(pack.level("Dungeon 1"));

const [dungeons, waves, npcs] = ["Dungeon", "Waves", "NPCs"].map((name) => pack.recipe(name));
dungeons.set("width", 40);
say(dungeons.table("species"));
const director = dungeons.director({ pool: 4, plays: 60 });
const level = director.generate("intensity=high", 1);
assert(level.kind === "dungeon" && level.content.tiles[0].length === 40);
say(level);
say(pack.tiles(level));
say(director.observe(level, { completed: true, time_in_level: 14 }));
say(director.generate("intensity=low", 2));
say(dungeons.director({ by: "model" }).generate("intensity=medium", 3));
say(waves.nextWave({ wave: 12, towers: { cannon: 6 }, placed: [{ slot: 2, tower: "laser" }] }, 7));
say(npcs.nextEncounter(npcs.nextEncounter(null, 7).after_win, 7));
say(pack.stage("Dungeon", 1));

assert.deepEqual(dungeons.parameters().find(({ key }) => key === "width")?.range, { min: 40, max: 40 });
const damaged = async (path: string) => (await readFile(`${folder}/${path}`)).subarray(path.startsWith("levels/") ? 1 : 0);
await assert.rejects(Pack.load(damaged), error("invalid", "checksum"));
await assert.rejects(Pack.load(`${folder}/nowhere`), error("missing_file", "pack.ron"));
assert.throws(() => dungeons.set("widht", 1), error("invalid", "did you mean `width`"));
assert.throws(() => pack.level(null as never), error("bad_argument", "text"));
assert.throws(() => pack.level("\ud800"), error("bad_argument", "well-formed"));
assert.throws(() => Recipe.fromRon(new Uint8Array([40, 255, 41])), error("invalid", ""));
assert.throws(() => dungeons.generate(-1), error("bad_argument", "seed"));
dungeons.free();
dungeons.free();
assert.throws(() => dungeons.generate(1), error("bad_argument", "freed"));
