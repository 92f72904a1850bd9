#!/bin/sh
# Runs a program under Oclgrind. Fails if Oclgrind reports anything, or the program itself fails.
#   sanitize.sh 'KERNEL_FOLDER...' PROGRAM [ARGUMENT...]

folders=$1
shift

if ! command -v oclgrind >/dev/null; then
  echo 'error: make sanitize needs the package oclgrind.' >&2
  exit 2
fi

unset CLKIT_DEVICE
export CLKIT_DEBUG=on CLKIT_CACHE=off

here=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 2' HUP INT TERM

if c++ -E -MM -include oclgrind/Plugin.h -x c++ /dev/null >/dev/null 2>&1; then
  c++ -std=c++17 -O1 -fPIC -fno-rtti -shared -DCL_TARGET_OPENCL_VERSION=120 \
    "$here/sanitize.cpp" -o "$scratch/plugin.so" || exit 2
  export OCLGRIND_PLUGINS="$scratch/plugin.so" CLKIT_SANITIZE=on
else
  echo 'notice: reads of unwritten memory are not checked without the package liboclgrind-dev.' >&2
fi

# Oclgrind reports on stderr, and cannot run much of what its own optimiser makes.
exec 3>&1
{
  oclgrind --data-races --max-errors 20000 --build-options -cl-opt-disable "$@" 2>&1 >&3
  printf '\nsanitize status %s\n' $?
} | awk -v folders="$folders" -f "$here/sanitize.awk" >&2
