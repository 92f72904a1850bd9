#!/bin/sh
#   uninstall.sh DESTDIR PREFIX

# shellcheck source=tools/install/stage.sh
. tools/install/stage.sh
choose_target "$1" "$2"

[ -f "$target/$manifest" ] || fail "make install has not put clkit in $target. Give the same PREFIX as then."
remove_installation
echo "Removed clkit from $target."
