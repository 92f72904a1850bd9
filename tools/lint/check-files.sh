#!/bin/sh
# The checks that need no build: formatting, kernels, shell scripts and Python.
#   check-files.sh [FOLDER...]

[ $# -gt 0 ] || set -- .
status=0

for folder; do
  sources() {
    find "$folder" \( -name '.?*' ! -name .ci -o -name obj -o -name bin -o -name dist \) -prune -o -type f \( "$@" \) -print0
  }
  sources -name '*.[ch]' -o -name '*.[ch]pp' -o -name '*.c[lu]' | xargs -0r clang-format --dry-run -Werror || status=1
  sources -name '*.cl' | xargs -0r -n 1 sh tools/lint/check-kernel.sh || status=1
  sources -name '*.sh' -o -path '*/.ci/run' | xargs -0r shellcheck -x || status=1
  sources -name '*.py' | xargs -0r flake8 || status=1
done
exit $status
