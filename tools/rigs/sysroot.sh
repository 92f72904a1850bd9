#!/bin/sh
# Unpacks Debian packages, and all that they depend on, into a folder. Nothing is installed, and it
# needs no root. The folder appears whole or not at all.
#   sysroot.sh FOLDER SUITE DEBIAN_ARCH PACKAGE...

set -e
folder=$1
suite=$2
architecture=$3
shift 3

mkdir -p "$(dirname "$folder")"
work=$(realpath "$(mktemp -d "$folder.XXXXXX")")
trap 'rm -rf "$work"' EXIT
root=$work/root
mkdir -p "$root" "$work/lists/partial" "$work/cache/archives/partial"
: >"$work/status"
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]" \
  "${DEBIAN_MIRROR:-http://deb.debian.org/debian} $suite main non-free" >"$work/sources.list"

private_apt() {
  apt-get -qq -o APT::Architecture="$architecture" -o APT::Architectures::="$architecture" \
    -o Dir::State::Lists="$work/lists" -o Dir::State::status="$work/status" -o Dir::Cache="$work/cache" \
    -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=/dev/null \
    -o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)" "$@"
}

private_apt update
private_apt -y --download-only --no-install-recommends install "$@"
for package in "$work"/cache/archives/*.deb; do dpkg-deb -x "$package" "$root"; done

# An absolute link would lead out of the folder, to the host's own files.
find "$root" -type l -lname '/*' | while IFS= read -r link; do
  ln -sfnr "$root$(readlink "$link")" "$link"
done
[ -e "$root/lib" ] || ln -s usr/lib "$root/lib"
mv -T "$root" "$folder"
