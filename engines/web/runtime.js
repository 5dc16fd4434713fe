// Calls the C interface, as it is compiled to WebAssembly.

const CODES = ["ok", "invalid", "missing_file", "newer_format", "no_level", "bad_argument", "internal"];
const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class LevelwrightError extends Error {
  constructor(code, message, options) {
    super(message, options);
    this.name = "LevelwrightError";
    this.code = code;
  }
}

let wasm;
let loading;

export function init(source) {
  loading ??= instantiate(source ?? new URL("levelwright.wasm", import.meta.url)).catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

async function instantiate(source) {
  const bytes = source instanceof URL || typeof source === "string" ? await readBytes(source) : source;
  wasm = (await WebAssembly.instantiate(bytes)).instance.exports;
}

// Node cannot fetch a file, and takes a plain path for one.
export async function readBytes(location) {
  if (globalThis.process?.versions?.node && !/^https?:/.test(location)) {
    const module = "node:fs/promises";
    const { readFile } = await import(/* @vite-ignore */ /* webpackIgnore: true */ module);
    return readFile(/^file:/.test(location) ? new URL(location) : location);
  }
  // A pack changes under the same address, and a cached file would fail its checksum.
  const response = await fetch(location, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${location} gave status ${response.status}`);
  return response.arrayBuffer();
}

export function badArgument(message) {
  return new LevelwrightError("bad_argument", message);
}

// The arguments of one call, in the module's memory.
class Arguments {
  #blocks = [];

  #words(count) {
    const pointer = wasm.lw_words_new(count) >>> 0;
    this.#blocks.push([pointer, count]);
    return pointer;
  }

  // Returns a pointer and a length. A zero byte follows the last.
  bytes(name, data) {
    if (typeof data === "string") data = encoder.encode(data);
    if (!(data instanceof ArrayBuffer || ArrayBuffer.isView(data))) throw badArgument(`${name} must be bytes or text`);
    const bytes = new Uint8Array(data.buffer ?? data, data.byteOffset ?? 0, data.byteLength);
    const pointer = this.#words((bytes.length >>> 2) + 1);
    new Uint8Array(wasm.memory.buffer).set(bytes, pointer);
    return [pointer, bytes.length];
  }

  text(name, text) {
    if (typeof text !== "string" || !text.isWellFormed() || text.includes("\0")) {
      throw badArgument(`${name} must be well-formed text with no zero in it`);
    }
    return this.bytes(name, text)[0];
  }

  json(name, value) {
    return this.text(name, JSON.stringify(value ?? null));
  }

  whole(name, number) {
    if (number !== number >>> 0) throw badArgument(`${name} cannot be ${number}: it takes 0 to 4294967295`);
    return number;
  }

  words(numbers) {
    return this.bytes("words", Uint32Array.from(numbers))[0];
  }

  free() {
    for (const [pointer, count] of this.#blocks) wasm.lw_words_free(pointer, count);
  }
}

function textAt(pointer) {
  const bytes = new Uint8Array(wasm.memory.buffer, pointer >>> 0);
  return decoder.decode(bytes.subarray(0, bytes.indexOf(0)));
}

// Calls a function with the arguments that `list` makes and a place for its result, and returns that result.
export function call(name, list) {
  if (!wasm) throw badArgument("await init() first");
  const given = new Arguments();
  try {
    const result = given.words([0]);
    const status = wasm[name](...list(given), result);
    if (status !== 0) throw new LevelwrightError(CODES[status], textAt(wasm.lw_last_error()));
    return new DataView(wasm.memory.buffer).getUint32(result, true);
  } catch (cause) {
    // WebAssembly cannot unwind, so a panic arrives as a trap.
    if (!(cause instanceof WebAssembly.RuntimeError)) throw cause;
    throw new LevelwrightError("internal", "a fault in Levelwright stopped this", { cause });
  } finally {
    given.free();
  }
}

export function ask(name, list) {
  const json = call(name, list);
  const text = textAt(json);
  wasm.lw_json_free(json);
  return JSON.parse(text);
}

const collected = new FinalizationRegistry((free) => free());

// An object in the module's memory, which is freed by `free` or when it is collected.
export class Handle {
  #pointer;
  #free;

  constructor(pointer, freeName) {
    if (!Number.isInteger(pointer)) throw badArgument("this class has no constructor: get one from a pack or a file");
    this.#pointer = pointer;
    this.#free = Handle.#freeing(freeName, pointer);
    collected.register(this, this.#free, this);
  }

  // The function must not hold the handle, or that would never be collected.
  static #freeing(name, pointer) {
    return () => wasm[name](pointer);
  }

  get pointer() {
    if (!this.#pointer) throw badArgument("this object has been freed");
    return this.#pointer;
  }

  free() {
    if (collected.unregister(this)) this.#free();
    this.#pointer = 0;
  }
}
