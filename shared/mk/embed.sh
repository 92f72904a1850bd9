#!/bin/sh
# For builds that do not use common.mk: makes an object file that embeds kernel files and what they
# include, under their names in the current folder. OBJECT.d lists the files for make or CMake.
#   [CXX=c++] embed.sh OBJECT FILE.cl...
# CMake also sets clkit_project, and for a static library clkit_symbol.

set -e
if [ $# -lt 2 ]; then
  echo 'Usage: embed.sh OBJECT FILE.cl...' >&2
  exit 2
fi
object=$1
shift

here=$(pwd -P)/
for kernel; do
  shift
  name=$(realpath -e --relative-to=. -- "$kernel")
  set -- "$@" "$here$name"
done

table=$(awk -v symbol="${clkit_symbol:-clkit_project_files}" -v project="${clkit_project:-$(basename "$here")}" \
  -v drop="$here" -v target="$object" -v depfile="$object.d" -f "$(dirname "$0")/embed.awk" "$@")
printf '%s\n' "$table" | ${CXX:-c++} -c -x assembler - -o "$object"
