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

# Oclgrind reports on stderr, and cannot run much of what its own optimiser makes.
exec 3>&1
{
  oclgrind --data-races --max-errors 20000 --build-options -cl-opt-disable "$@" 2>&1 >&3
  printf '\nsanitize status %s\n' $?
} | awk -v folders="$folders" -f "$(dirname "$0")/sanitize.awk" >&2
