#!/bin/sh
# Compiles old C++, with warnings for two things that no flag makes today's compilers accept.
#   compile.sh COMPILER FLAGS... -c SOURCE -o OBJECT
#
# A file that fails as C++14 is tried as C++98. A pointer that is ordered against 0, as in `p > 0`, is
# mended in a preprocessed copy. The project's own files are never changed.

scratch=$(mktemp -d) || exit
trap 'rm -rf "$scratch"' EXIT
export LC_ALL=C

for word; do
  case $previous in -c) source=$word ;; -o) object=$word ;; esac
  previous=$word
done

# compile_copy COPY COMMAND...: runs the command on the copy, and leaves the list of headers alone.
compile_copy() {
  copy=$1
  shift
  for word; do
    shift
    case $previous/$word in
    -M[TF]/* | */-M[TFP] | */-MMD) ;;
    -c/*) set -- "$@" "$copy" ;;
    *) set -- "$@" "$word" ;;
    esac
    previous=$word
  done
  "$@"
}

# Without its line markers, the preprocessed text makes the compiler name places in that text itself.
compile_mended() {
  "$@" -E -w && mv "$object" "$scratch/marked.ii" || return
  sed 's/^# [0-9].*//' "$scratch/marked.ii" >"$scratch/bare.ii"
  compile_copy "$scratch/bare.ii" "$@" -w -fsyntax-only 2>&1 |
    sed -n 's/^.*bare\.ii:\([0-9]*\):\([0-9]*\): error: ordered comparison.*/\1 \2/p' | sort -rnu -k1,1 -k2,2 \
    >"$scratch/places"
  awk -f "${0%/*}/mend-zeros.awk" "$scratch/places" "$scratch/marked.ii" >"$scratch/mended.ii"
  compile_copy "$scratch/mended.ii" "$@" 2>"$scratch/mended-log" || return
  sed -n 's/: error: \(ordered comparison.*\)/: warning: \1/p' "$scratch/log" | cat - "$scratch/mended-log" >&2
}

for dialect in '' -std=gnu++98; do
  if "$@" $dialect 2>"$scratch/log"; then
    cat "$scratch/log" >&2
  elif ! { grep -q 'error: ordered comparison' "$scratch/log" && compile_mended "$@" $dialect; }; then
    [ -n "$dialect" ] || mv "$scratch/log" "$scratch/first-log"
    continue
  fi
  [ -z "$dialect" ] || echo "$source: warning: this is not valid C++14, and was compiled as C++98" >&2
  exit 0
done
cat "$scratch/first-log" >&2
exit 1
