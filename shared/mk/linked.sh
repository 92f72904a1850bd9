#!/bin/sh
# A folder that is linked into src/ is really elsewhere, where ../../common.mk leads nowhere. If there is
# one, this prints the option with which make finds that file all the same.
#   linked.sh ROOT

cd "$1" || exit
root=$(pwd -P)
option=''
for folder in src/*; do
  if [ ! -L "$folder" ] || [ ! -f "$folder/Makefile" ]; then continue; fi
  case $root in
  *[!A-Za-z0-9_./+-]*)
    # make cannot handle a path with spaces or punctuation, but it can handle a link to one.
    [ "$(readlink "$folder/.clkit")" = "$root" ] || ln -sn "$root" "$folder/.clkit"
    option=-I.clkit/shared/clkit
    ;;
  *) option=-I$root/shared/clkit ;;
  esac
done
echo "$option"
