import type { Dungeons, Externals, Guns, Npcs, Platformers, Waves } from "./content.js";

export type { Dungeons, Externals, Guns, Npcs, Platformers, Waves };

/** Loads the WebAssembly, by default from beside this file. `Pack.load` does so by itself. */
export function init(source?: string | URL | Bytes): Promise<void>;

/** What every call throws. The message is meant for the designer. */
export class LevelwrightError extends Error {
  readonly code: "invalid" | "missing_file" | "newer_format" | "no_level" | "bad_argument" | "internal";
}

/** All that a designer exported. */
export class Pack extends Handle {
  /** Loads the pack at an address, in a folder under Node, or through a function that reads a path inside it. */
  static load(folder: string | URL | ((path: string) => Bytes | string | Promise<Bytes | string>)): Promise<Pack>;
  /** Loads a pack from its files, by their paths inside it. */
  static fromFiles(files: Record<string, Bytes | string> | Map<string, Bytes | string>): Pack;
  contents(): Contents;
  /** Reads a kept level. */
  level(nameOrId: string): Level;
  /** Builds a stage of the campaign that belongs to the recipe of this name. Stages count from 0. */
  stage(campaign: string, index: number): Stage;
  /** Picks the tile of each of a dungeon's cells. It gives null if the pack has no tile set. */
  tiles(level: DungeonLevel): Tiles | null;
  /** Makes a copy of one of the recipes. */
  recipe(name: string): Recipe;
}

/** What levels are generated from. */
export class Recipe extends Handle {
  static fromRon(ron: Bytes | string): Recipe;
  parameters(): Parameter[];
  table(key: string): Table;
  /** Sets a parameter or a table's cell to a value, or to a range such as `"30..60"`. */
  set(key: string, value: Value): void;
  /** The same recipe and seed always give the same level. */
  generate(seed: number): Level;
  nextWave(situation: Situation, seed: number): Waves.Wave;
  /** The logs are null at the start, and then the last answer's `after_win` or `after_loss`. */
  nextEncounter(logs: Logs | null, seed: number): { encounter: Npcs.Encounter; after_win: Logs; after_loss: Logs };
  /** Creates a director for a copy of the recipe. */
  director(options?: { by?: "auto" | "play" | "model"; pool?: number; plays?: number; bot?: string }): Director;
}

/** Picks levels from a pool, and can adapt to a player. */
export class Director extends Handle {
  /** Picks a level for an aim such as `intensity=high`. It may take some tenths of a second, so use a worker. */
  generate(aim: string, seed: number): Level;
  /** Takes in the player's results on a level, and gives the share of each bot that they resemble. */
  observe(level: Level, results: Record<string, number | boolean>): Record<string, number>;
}

declare class Handle {
  protected constructor();
  /** Frees the object at once. Otherwise it is freed when it is collected. */
  free(): void;
}

export type Bytes = ArrayBuffer | ArrayBufferView;
export type Value = number | boolean | string;
export type Logs = Record<string, unknown>;
export type Kind = Level["kind"];

export type DungeonLevel = LevelOf<"dungeon" | "rooms" | "flow", Dungeons.Dungeon>;

/** A level of any kind. Testing its `kind` narrows its `content`. */
export type Level =
  | DungeonLevel
  | LevelOf<"gun", Guns.Gun>
  | LevelOf<"platformer", Platformers.Platformer>
  | LevelOf<"waves", Waves.Schedule>
  | LevelOf<"npc", Npcs.Encounter>
  | LevelOf<"external", Externals.External>;

export interface LevelOf<K extends string, Content> {
  format: number;
  kind: K;
  id: string;
  /** Only a kept level has a name and a recipe. */
  name?: string;
  recipe?: string;
  seed: number;
  edited?: boolean;
  warnings?: string[];
  params: Record<string, Value>;
  metrics: Record<string, number>;
  content: Content;
}

export interface Contents {
  name: string;
  version: string;
  levels: { id: string; name: string; kind: Kind; recipe: string }[];
  recipes: { name: string; kind: Kind; tables: string[] }[];
  campaigns: { name: string; stages: number }[];
  /** The path of each sprite inside the pack, by its name in lower case. */
  sprites: Record<string, string>;
}

export interface Stage {
  intensity: "low" | "medium" | "high";
  difficulty: number;
  target: number | null;
  levels: Level[];
  guns: LevelOf<"gun", Guns.Gun>[];
}

export interface Tiles {
  /** The path of the tile sheet inside the pack. */
  image: string;
  grid: { side: number; margin: number; spacing: number };
  /** From the bottom up. A layer lies `shift` pixels to the right and down, and a cell with no tile has -1. */
  layers: { name: string; shift: number; rows: number[][] }[];
}

export interface Parameter {
  key: string;
  label: string;
  help: string;
  unit: string;
  whole: boolean;
  limits: Range;
  range: Range;
}

export type Range = { min: number; max: number } | { options: Value[] };

export interface Table {
  kind: Kind;
  table: string;
  /** A cell that is drawn from a range has its two ends, or its options. */
  rows: ({ name: string; properties?: Record<string, string> } & Record<string, Value | Value[] | Record<string, string>>)[];
}

export interface Situation {
  /** The wave to come, from 1. */
  wave: number;
  lives_lost?: number;
  /** The number of towers of each type, with one more for each upgrade. */
  towers?: Record<string, number>;
  /** The towers that stand in the slots of the recipe's lane. */
  placed?: { slot: number; tower: string; upgrades?: number }[];
}

export {};
