#!/bin/sh
# Keeps the checksums of the files that an output was made from. Dates alone would miss a file that mv,
# cp -p, unzip or rsync has replaced with an older one.
#   inputs.sh record OUTPUT FILE...   notes those files, and the ones that OUTPUT.d names, in OUTPUT.inputs
#   inputs.sh stale OUTPUT...         prints each output that has no such note, or whose inputs differ from it

export LC_ALL=C

checksums() {
  sort -u | xargs -r -d '\n' cksum -- 2>/dev/null
}

command=$1
shift

case $command in
record)
  output=$1
  shift
  # The compiler gives each header a line "NAME:" of its own, with make's escapes.
  { printf '%s\n' "$@"; sed -n 's/\\\([ #:]\)/\1/g; s/\$\$/$/g; s/:$//p' "$output.d"; } |
    checksums >"$output.inputs"
  ;;
stale)
  for output; do
    shift
    if [ -f "$output.inputs" ]; then set -- "$@" "$output.inputs"; else echo "$output"; fi
  done
  [ $# -eq 0 ] || cut -d ' ' -f 3- "$@" | checksums | grep -lvxFf - "$@" | sed 's/\.inputs$//'
  ;;
esac
exit 0
