#!/usr/bin/env bash
# Adds the toy kind of this folder to a copy of the checkout, and runs the contract suite and the toy's own test there.
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..")
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$source/target}"
copy=$(mktemp -d)
# The copy's own crates are cleaned away afterwards, so that no later build finds a program that has the toy in it.
trap 'cargo clean --quiet --workspace --manifest-path "$copy/Cargo.toml"; rm -rf "$copy"' EXIT
# The files keep their times, so that the games' crates are not built again.
tar -C "$source" --exclude=.git --exclude=target -cf - . | tar -C "$copy" -xf -
cd "$copy"

# These two lines are all that a kind needs outside its own folder.
kind='#[doc = "A toy."] Corridor in "../../../tests/seventh_kind/kind.rs" as corridor => corridor::CorridorGenerator, Corridor(corridor::Corridor), as_corridor;'
view='Kind::Corridor => { #[path = "../../../../tests/seventh_kind/view.rs"] mod corridor; Box::<corridor::CorridorView>::default() }'
sed -i "/^    Npc => /a $kind" crates/runtime/src/kinds.rs
sed -i "/^        Kind::Npc => /a $view" crates/editor/src/kinds/mod.rs

echo '#[path = "../../../../tests/seventh_kind/story.rs"] mod corridor;' >>crates/editor/src/tests/mod.rs
# The toy has no seed catalogue, so the copy writes one.
# These are built once and barely run, so optimising them would only take time.
unoptimised=()
for package in "" -cli -editor -embed -tools; do
  unoptimised+=(--config "profile.dev.package.levelwright$package.opt-level=0")
done
LEVELWRIGHT_BLESS=1 cargo test "${unoptimised[@]}" --workspace --lib --test suite -- contract:: game_api:: corridor:: | tee tests.log
grep -q '^test tests::corridor::.* ok$' tests.log
grep -q '^corridor/paper seed 0' tests/catalogue/corridor.txt
