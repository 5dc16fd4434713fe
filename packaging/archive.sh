#!/usr/bin/env bash
# Builds the editor and the engine packages for this system, and writes them to OUT/levelwright-VERSION-SYSTEM and an archive of it.
# Usage: packaging/archive.sh [--debug] [OUT]. OUT is dist by default, and --debug reuses the builds of the tests.
# It needs Node, and Rust's target wasm32-unknown-unknown. WASM_TOOLCHAIN may name the bin folder of another Rust that has it.
set -euo pipefail

profile=release
if [ "${1:-}" = --debug ]; then
  profile=debug
  shift
fi
mkdir -p "${1:-dist}"
out=$(cd "${1:-dist}" && pwd)
cd "$(dirname "$0")/.."

case "$(uname -s)" in
  Linux) system=linux prefix=lib suffix=.so exe= ;;
  Darwin) system=macos prefix=lib suffix=.dylib exe= ;;
  *) system=windows prefix='' suffix=.dll exe=.exe ;;
esac
engines=(--locked --manifest-path engines/Cargo.toml)
wasm_cargo() { PATH="${WASM_TOOLCHAIN:+$WASM_TOOLCHAIN:}$PATH" cargo "$@"; }
wasm=(build "${engines[@]}" -p levelwright-c --target wasm32-unknown-unknown)

if [ $profile = debug ]; then
  cargo build --locked --workspace --bins --tests
  cargo build "${engines[@]}" --workspace --lib --tests
  wasm_cargo "${wasm[@]}"
  wasm_profile=debug
else
  cargo build --locked --release ${exe:+--features windows-app}
  cargo build "${engines[@]}" --release -p levelwright-c -p levelwright-godot
  wasm_cargo "${wasm[@]}" --profile wasm
  wasm_profile=wasm
fi
built=${CARGO_TARGET_DIR:-target}/$profile
engines_target=${CARGO_TARGET_DIR:-engines/target}
libraries=$engines_target/$profile

editor=$built/levelwright$exe
version=$("$editor" --version)
name=levelwright-${version##* }-$system-$(uname -m)
root=$out/$name
rm -rf "$root"

# Copies files into a folder of the archive, which is the last argument.
put() {
  local folder=$root/${*: -1}
  mkdir -p "$folder"
  cp -R "${@:1:$#-1}" "$folder"
}

put "$editor" README.md CHANGELOG.md LICENSE docs examples .
put schemas/*.json schemas
put crates/editor/snapshots/*-dark.png crates/editor/snapshots
find helpers -name target -prune -o -type f -print | while read -r file; do put "$file" "$(dirname "$file")"; done
sed -e 's|(\.\./engines/c/|(../c/|g' -e 's|(\.\./engines/Levelwright|(../unity/Runtime/Levelwright|g' docs/engines.md >"$root/docs/engines.md"
put engines/c/include engines/c/example.c LICENSE c
put "$libraries/${prefix}levelwright_c$suffix" c/lib
put engines/unity/package.json engines/unity/Runtime LICENSE unity
put engines/Levelwright.cs unity/Runtime
put "$libraries/${prefix}levelwright_c$suffix" unity/Runtime/Plugins
put engines/godot/project.godot engines/godot/addons engines/godot/demo godot
put helpers/godot/levelwright.gd LICENSE godot/addons/levelwright
put "$libraries/${prefix}levelwright_godot$suffix" godot/addons/levelwright/bin
# Godot 4.6 can crash at the end of a headless import during which it discovers an extension, so it is told beforehand.
mkdir "$root/godot/.godot"
echo res://addons/levelwright/levelwright.gdextension >"$root/godot/.godot/extension_list.cfg"
put engines/web/*.* LICENSE web
cp "$engines_target/wasm32-unknown-unknown/$wasm_profile/levelwright_c.wasm" "$root/web/levelwright.wasm"
case $system in
  windows)
    put "$built/levelwright-editor.exe" .
    put "$libraries/levelwright_c.dll.lib" c/lib
    ;;
  # A program would otherwise look for the library where it was built.
  macos) install_name_tool -id @rpath/liblevelwright_c.dylib "$root/c/lib/liblevelwright_c.dylib" ;;
esac

# The demo and the example run at once, with the sample project's pack.
"$editor" new "$root/sample.ron" >/dev/null
"$editor" export "$root/sample.ron" -o "$root/godot/pack" >/dev/null
put "$root/godot/pack" web

node packaging/licences.mjs "$root/licences"
put "$root/licences/engine-packages.txt" godot/addons/levelwright
for package in c unity web; do put "$root/licences/engine-packages.txt" $package; done

cd "$out"
if [ $system = windows ]; then
  # Git's own tar cannot write a zip file.
  "$SYSTEMROOT/System32/tar.exe" -a -cf "$name.zip" "$name"
else
  tar -czf "$name.tar.gz" "$name"
fi
echo "$root"
