#!/bin/sh
# Checks the sources of one folder with clang-tidy, and with the compiler's warnings as errors.
#   lint.sh STAMP 'COMMAND' 'FLAGS' SOURCE...     STAMP.d then lists the headers
#
# Both tools spend most of their time in the standard headers, so the sources are checked joined into one
# file. Those whose private names clash get a later turn. A finding counts only in a source on its own.

stamp=$1
command=$2
flags=$3
shift 3
folder=$(dirname "${1:?there is no source to check}")

scratch=$(mktemp -d "$stamp.XXXXXX") || exit
trap 'rm -rf "$scratch"' EXIT
joined=$scratch/joined.${1##*.}
: >"$stamp.d"

compile() {
  eval "$command -Werror -fsyntax-only -MMD -MP -MF $scratch/headers $*" && cat "$scratch/headers" >>"$stamp.d"
}

tidy() {
  eval "clang-tidy --quiet $1 -- $flags $2 -fno-caret-diagnostics"
}

check_each() (
  status=0
  for source; do compile "$source" && tidy "$source" || status=1; done
  exit $status
)

join_sources() {
  for source; do
    printf '#pragma GCC diagnostic push\n#line 1 "%s"\n' "$source"
    cat "$source"
    printf '\n#pragma GCC diagnostic pop\n'
  done >"$joined"
}

check_together() (
  quiet='' clashing=''
  if [ $# -gt 1 ]; then
    join_sources "$@"
    if LC_ALL=C compile "$joined" -iquote "$folder" 2>"$scratch/log"; then
      # clang-tidy knows a source's neighbours by their whole paths.
      tidy "$joined" "-iquote \"\$PWD\"/$folder" >/dev/null 2>&1 && exit
    else
      for source; do
        if grep -qE "^$source:[0-9:]+ +(error|required from)" "$scratch/log"; then
          clashing="$clashing $source"
        else
          quiet="$quiet $source"
        fi
      done
    fi
  fi
  if [ -z "$quiet" ] || [ -z "$clashing" ]; then
    check_each "$@"
    exit
  fi
  status=0
  # shellcheck disable=SC2086
  for sources in "$quiet" "$clashing"; do check_together $sources || status=1; done
  exit $status
)

check_together "$@"
