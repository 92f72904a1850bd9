#!/bin/sh
# Prints the facts of the library projects that a project names, and of theirs, each after those that it
# needs. On a fault it fails, and prints only one line about that.
#   choices=MAKE_ARGUMENTS libraries.sh ROOT PROJECT NAME...

set -f
root=$1
project=$2
shift 2
newline='
'
finished=$newline
gathered=''

fail() {
  printf '%s\n' "$1"
  exit 1
}

# A name is that of a neighbour, or of a project in the SDK's src/. With a slash it is a path.
locate() {
  case $2 in /*) echo "$2" && return ;; */*) echo "$1/$2" && return ;; esac
  for place in "$1/../$2" "${root}src/$2"; do
    if [ -f "$place/Makefile" ]; then echo "$place" && return; fi
  done
}

# visit FOLDER CHAIN OPEN NAME...: the chain has the names that led to the folder, and OPEN their real paths.
visit() {
  while [ $# -gt 3 ]; do
    visit_one "$1" "$2" "$3" "$4"
    from=$1 chain=$2 open=$3
    shift 4
    set -- "$from" "$chain" "$open" "$@"
  done
}

visit_one() {
  user=${2##* }
  folder=$(locate "$1" "$4")
  folder=${folder#./}
  [ -f "${folder:-/dev/null}/Makefile" ] ||
    fail "LIBRARIES of $user names \"$4\", but there is no such project. For a system library, write LDLIBS += -lNAME"
  real=$(realpath -- "$folder")
  case $3 in *"$newline$real$newline"*) fail "LIBRARIES go in a circle: $2 -> $4" ;; esac
  case $finished in *"$newline$real$newline"*) return ;; esac

  facts=$(eval "MAKEFLAGS='' make -s -C \"\$folder\" print-facts clkit_seen_as=\"\$folder\" ${choices:-}" 2>&1) ||
    fail "LIBRARIES of $user names \"$4\", whose Makefile fails: $(echo "$facts" | sed 's/.*\*\*\* //; s/\.  Stop\.$//' | tail -n 1)"
  facts=$(echo "$facts" | grep '^kind:')
  [ "${facts%% *}" = kind:library ] ||
    fail "LIBRARIES of $user names \"$4\", whose Makefile lacks the line KIND := library"

  set -- "$folder" "$2 -> $4" "$3$real$newline" "$real" "$facts"
  # shellcheck disable=SC2046,SC2086
  visit "$1" "$2" "$3" $(printf '%s\n' $facts | sed -n 's/^needs://p')
  finished=$finished$4$newline
  gathered="$gathered folder:$1 $5"
}

visit . "$project" "$newline$(pwd -P)$newline" "$@"
printf '%s\n' "$gathered"
