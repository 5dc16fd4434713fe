// Writes the licences of the embedded fonts, and of the crates in the editor and in the engine packages, to a folder.
// Usage, from the top of the repository: node packaging/licences.mjs FOLDER

import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const [out] = process.argv.slice(2);
const cargo = (...words) => execFileSync("cargo", [...words, "--locked"], { encoding: "utf8", maxBuffer: Infinity });

// Lists the crates from a registry that are linked into these packages on this system.
function linkedCrates(manifest, packages) {
  const names = packages.flatMap((name) => ["-p", name]);
  const tree = cargo("tree", "--manifest-path", manifest, ...names, "--edges", "normal,no-proc-macro", "--prefix", "none");
  const linked = new Set(tree.split(/\r?\n/).map((line) => line.split(" ", 2).join(" ")));
  const all = JSON.parse(cargo("metadata", "--manifest-path", manifest, "--format-version", "1")).packages;
  return all.filter(({ name, version, source }) => source && linked.has(`${name} v${version}`));
}

function notice({ name, version, license, repository, manifest_path }) {
  const files = readdirSync(dirname(manifest_path), { withFileTypes: true });
  const texts = files.filter((file) => file.isFile() && /^(licen[cs]e|copying|notice)/i.test(file.name));
  const heading = `==== ${name} ${version}, under ${license}. Its source is at ${repository ?? `https://crates.io/crates/${name}`}`;
  return [heading, ...texts.map((file) => readFileSync(join(dirname(manifest_path), file.name), "utf8"))].join("\n\n");
}

const editor = linkedCrates("Cargo.toml", ["levelwright"]);
const eguiFonts = join(dirname(editor.find(({ name }) => name === "epaint_default_fonts").manifest_path), "fonts");
const fontLicences = readdirSync(eguiFonts).filter((name) => name.endsWith(".txt"));
if (fontLicences.length === 0) throw new Error(`${eguiFonts} has no licences`);
for (const name of fontLicences) cpSync(join(eguiFonts, name), join(out, "fonts", name));
cpSync("icons/font/LICENSE.txt", join(out, "fonts", "Inter.txt"));
writeFileSync(join(out, "editor.txt"), editor.map(notice).join("\n\n"));
const engines = linkedCrates("engines/Cargo.toml", ["levelwright-c", "levelwright-godot"]);
writeFileSync(join(out, "engine-packages.txt"), engines.map(notice).join("\n\n"));
