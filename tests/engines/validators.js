// Gives a pack's schemas to Ajv in its default mode, and its glb files to the Khronos validator.
// It prints how many of each it checked.

import assert from "node:assert";
import { readFileSync } from "node:fs";

import Ajv from "ajv";
import validator from "gltf-validator";

const [folder, ...moreGlbs] = process.argv.slice(2);
const read = (path) => readFileSync(`${folder}/${path}`);
const { files } = JSON.parse(read("pack.json"));

const logger = { log: assert.fail, warn: assert.fail, error: assert.fail };
const schemas = files.filter(({ holds }) => holds === "schema");
const compiled = new Map(schemas.map(({ path }) => [path, new Ajv({ logger }).compile(JSON.parse(read(path)))]));
for (const { path, kind } of files.filter(({ holds }) => holds === "level")) {
  const validate = compiled.get(`schemas/level-${kind}.json`);
  assert(validate(JSON.parse(read(path))), `${path}: ${JSON.stringify(validate.errors)}`);
}

const glbs = files.filter(({ path }) => path.endsWith(".glb")).map(({ path }) => `${folder}/${path}`).concat(moreGlbs);
for (const path of glbs) {
  const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(path)));
  assert.deepEqual(issues.messages.filter(({ severity }) => severity < 2), [], path);
}
console.log(schemas.length, glbs.length);
