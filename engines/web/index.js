// Levelwright for browsers and Node. index.d.ts describes each call.

import { Handle, LevelwrightError, ask, call, init, readBytes } from "./runtime.js";

export { LevelwrightError, init };

const MANIFEST = "pack.ron";

export class Pack extends Handle {
  static async load(folder) {
    await init();
    const read = async (path) => {
      try {
        return await (typeof folder === "function" ? folder(path) : readBytes(String(folder).replace(/\/?$/, "/") + path));
      } catch (cause) {
        throw new LevelwrightError("missing_file", `${path}: cannot read it: ${cause.message}`, { cause });
      }
    };
    const files = { [MANIFEST]: await read(MANIFEST) };
    const paths = ask("lw_pack_paths", (given) => given.bytes(MANIFEST, files[MANIFEST]));
    // A pack may have thousands of files, which is more than a system lets a program open at once.
    const readers = Array.from({ length: 16 }, async () => {
      for (let path; (path = paths.pop()); ) files[path] = await read(path);
    });
    await Promise.all(readers);
    return Pack.fromFiles(files);
  }

  static fromFiles(files) {
    const entries = files instanceof Map ? [...files] : Object.entries(files ?? {});
    const pointer = call("lw_pack_load", (given) => [
      given.words(entries.flatMap(([path, data]) => [given.text("path", path), ...given.bytes(path, data)])),
      entries.length,
    ]);
    return new Pack(pointer, "lw_pack_free");
  }

  contents() {
    return ask("lw_pack_contents", () => [this.pointer]);
  }

  level(nameOrId) {
    return ask("lw_pack_level", (given) => [this.pointer, given.text("the name", nameOrId)]);
  }

  stage(campaign, index) {
    return ask("lw_pack_stage", (given) => [this.pointer, given.text("the name", campaign), given.whole("the stage", index)]);
  }

  tiles(level) {
    return ask("lw_pack_tiles", (given) => [this.pointer, given.json("the level", level)]);
  }

  recipe(name) {
    return new Recipe(call("lw_pack_recipe", (given) => [this.pointer, given.text("the name", name)]), "lw_recipe_free");
  }
}

export class Recipe extends Handle {
  static fromRon(ron) {
    return new Recipe(call("lw_recipe_load", (given) => given.bytes("the recipe", ron)), "lw_recipe_free");
  }

  parameters() {
    return ask("lw_recipe_parameters", () => [this.pointer]);
  }

  table(key) {
    return ask("lw_recipe_table", (given) => [this.pointer, given.text("the key", key)]);
  }

  set(key, value) {
    call("lw_recipe_set", (given) => [this.pointer, given.text("the key", key), given.text("the value", String(value))]);
  }

  generate(seed) {
    return ask("lw_recipe_generate", (given) => [this.pointer, given.whole("the seed", seed)]);
  }

  nextWave(situation, seed) {
    return ask("lw_recipe_next_wave", (given) => [this.pointer, given.json("the situation", situation), given.whole("the seed", seed)]);
  }

  nextEncounter(logs, seed) {
    return ask("lw_recipe_next_encounter", (given) => [this.pointer, given.json("the logs", logs), given.whole("the seed", seed)]);
  }

  director(options) {
    return new Director(call("lw_director_new", (given) => [this.pointer, given.json("the options", options)]), "lw_director_free");
  }
}

export class Director extends Handle {
  generate(aim, seed) {
    return ask("lw_director_generate", (given) => [this.pointer, given.text("the aim", aim), given.whole("the seed", seed)]);
  }

  observe(level, results) {
    return ask("lw_director_observe", (given) => [this.pointer, given.json("the level", level), given.json("the results", results)]);
  }
}
