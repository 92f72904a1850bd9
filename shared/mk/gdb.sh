#!/bin/sh
# Starts gdb so that the program's kernels run on the CPU, unoptimised and with their line numbers.
#   gdb.sh GDB_OPTION... --args PROGRAM [ARGUMENT...]

if ! command -v gdb >/dev/null; then
  echo 'error: make gdb needs the package gdb.' >&2
  exit 2
fi

# PoCL's cache ignores line numbers, and could serve a kernel that has the wrong ones.
POCL_CACHE_DIR=$(mktemp -d) || exit
trap 'rm -rf "$POCL_CACHE_DIR"' EXIT
trap : INT

# By default PoCL turns each variable into an array over the group, which gdb cannot evaluate.
export POCL_CACHE_DIR POCL_WORK_GROUP_METHOD=repl
# One thread, so that work-items stop in order. PoCL has renamed the variable.
export POCL_MAX_PTHREAD_COUNT=1 POCL_CPU_MAX_CU_COUNT=1
export CLKIT_DEVICE=cpu CLKIT_DEBUG=gdb CLKIT_CACHE=off

# Kernels are compiled as the program runs, so their breakpoints start out pending.
gdb --quiet -iex 'set breakpoint pending on' -iex 'set print thread-events off' "$@"
