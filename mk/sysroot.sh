#!/usr/bin/env bash
# sysroot.sh ARCHITECTURE FOLDER PACKAGE... unpacks Debian's packages for another processor, and
# those that they need, into a folder. It needs no root, and changes nothing outside the folder.
set -euo pipefail
architecture=$1 folder=$(realpath -m "$2")
work=$folder.partial
rm -rf "$work"
mkdir -p "$work"/{lists,archives}/partial
: >"$work/status"
apt=(apt-get -qq -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
    -o "Dir::State=$work" -o "Dir::State::status=$work/status" -o "Dir::Cache=$work"
    -o Debug::NoLocking=true -o APT::Sandbox::User="$(id -un)")
"${apt[@]}" update
"${apt[@]}" install --yes --download-only --no-install-recommends "${@:3}"
for package in "$work"/archives/*.deb; do dpkg-deb --extract "$package" "$work/root"; done
# An absolute link would lead out of the folder.
find "$work/root" -type l -lname '/*' | while IFS= read -r link; do
    ln -sfr "$work/root$(readlink "$link")" "$link"
done
rm -rf "$folder"
mv "$work/root" "$folder"
rm -rf "$work"
