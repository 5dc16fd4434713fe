// Prints the seconds that the WebAssembly takes to generate COUNT levels as objects, once Node has optimised it.
// Usage: node generate.mjs PACKAGE RECIPE.ron COUNT

import { readFileSync } from "node:fs";

const [folder, file, count] = process.argv.slice(2);
const { Recipe, init } = await import(`${folder}/index.js`);
await init();
const recipe = Recipe.fromRon(readFileSync(file));

function round() {
  const started = performance.now();
  for (let seed = 0; seed < count; seed++) recipe.generate(seed);
  return (performance.now() - started) / 1000;
}

round();
process.stdout.write(String(round()));
