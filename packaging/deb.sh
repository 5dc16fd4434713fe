#!/usr/bin/env bash
# Writes levelwright_VERSION_ARCH.deb into the current folder. It needs Debian's dpkg-dev.
# Usage: packaging/deb.sh [BINARY]. Without BINARY it builds the release one.
set -euo pipefail
umask 022
source=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/levelwright

if [ $# -gt 0 ]; then
  install -D "$1" "$root/usr/bin/levelwright"
else
  cargo install --locked --no-track --path "$source" --root "$root/usr"
fi
strip "$root/usr/bin/levelwright"
install -Dm644 "$source/packaging/levelwright.desktop" -t "$root/usr/share/applications"
install -Dm644 "$source/icons/ui/logo.svg" "$root/usr/share/icons/hicolor/scalable/apps/levelwright.svg"
install -Dm644 "$source/LICENSE" "$root/usr/share/doc/levelwright/copyright"
install -Dm644 "$source/icons/font/LICENSE.txt" "$root/usr/share/doc/levelwright/copyright-Inter"

mkdir "$root/DEBIAN"
touch "$work/debian/control"
linked=$(cd "$work" && dpkg-shlibdeps -O "$root/usr/bin/levelwright")
# The window loads these as it opens, so the binary does not list them.
loaded="libegl1, libfontconfig1, libgl1, libwayland-client0, libwayland-egl1, libx11-6, libx11-xcb1, libxcursor1, libxi6, libxkbcommon-x11-0, libxrender1"
version=$("$root/usr/bin/levelwright" --version)
cat >"$root/DEBIAN/control" <<CONTROL
Package: levelwright
Version: ${version##* }
Architecture: $(dpkg --print-architecture)
Maintainer: The Levelwright developers
Section: devel
Priority: optional
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: ${linked#shlibs:Depends=}, $loaded
Recommends: libdbus-1-3, xdg-desktop-portal
Description: editor for procedural game content
 Preview, playtest and export dungeons, guns, platformer levels,
 tower-defence waves and RPG enemies.
CONTROL
dpkg-deb --build --root-owner-group -Zgzip "$root" .
