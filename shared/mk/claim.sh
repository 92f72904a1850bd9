#!/bin/sh
# Fails if another project of the SDK builds a program of the same name.
#   claim.sh ROOT PROJECT NAME

cd "$1" || exit
project=$2
name=$3

# Only a folder of that name, or one whose Makefile sets EXECUTABLE to it or to a variable, can clash.
candidates() {
  echo "src/$name/Makefile"
  echo "tools/$name/Makefile"
  grep -lsE "^[^#]*EXECUTABLE.*=.*($name|[\$+])" src/*/Makefile tools/*/Makefile
}

candidates | while IFS= read -r makefile; do
  other=${makefile%/Makefile}
  if [ "$other" = "$project" ] || [ ! -f "$makefile" ]; then continue; fi
  if [ "$(MAKEFLAGS='' make -s -C "$other" print-executable 2>/dev/null)" = "$name" ]; then
    echo "error: $project and $other both build a program named $name. Give one another EXECUTABLE." >&2
    exit 1
  fi
done
