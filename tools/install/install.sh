#!/bin/sh
#   install.sh DESTDIR PREFIX

# shellcheck source=tools/install/stage.sh
. tools/install/stage.sh
choose_target "$1" "$2"

if ! mkdir -p "$target" || [ ! -w "$target" ]; then
  fail "you may not write to $target. Use sudo, or a folder of your own: make install PREFIX=\$HOME/.local"
fi
if [ -e "$target/share/clkit/common.mk" ] && [ ! -f "$target/$manifest" ]; then
  fail "$target/share/clkit holds a clkit that make install did not put there. Choose another PREFIX."
fi

stage_installation "$stage/prefix"
: >"$stage/prefix/$manifest"
find "$stage/prefix" ! -type d -printf '%P\n' | sort >"$stage/prefix/$manifest"

if [ -f "$target/$manifest" ]; then remove_installation; fi
# tar leaves the owners and modes of existing folders alone, and writes through links to folders.
tar -cf "$stage/prefix.tar" -C "$stage/prefix" --verbatim-files-from -T "$stage/prefix/$manifest"
tar -xf "$stage/prefix.tar" -C "$target" --no-same-owner
echo "Installed clkit $version in $target. Start a project with: clkit new myproject"
