#!/bin/sh
# Copies a sample to a new folder in src/.
#   new-project.sh NAME SAMPLE

name=$1
from=${2#src/}
from=${from%/}

fail() {
  printf 'error: %s\n' "$1" >&2
  exit 2
}

case $name in
'') fail 'name the project: make new name=myproject [from=matrixMul]' ;;
[.+-]* | *[!A-Za-z0-9_.+-]*) fail "\"$name\" cannot name a project; use letters, digits, _ and -" ;;
esac
case $from in */* | .*) fail "\"$from\" is not a folder in src/" ;; esac
[ -f "src/$from/Makefile" ] || fail "there is no sample \"$from\"; src/ has $(cd src && echo *)"
[ ! -e "src/$name" ] || fail "src/$name exists already"

cp -R "src/$from" "src/$name" || exit
sed -i '/^[[:space:]]*EXECUTABLE[[:space:]]*[:?]*=/s/=.*/= '"$name"'/' "src/$name/Makefile"
if [ -f "src/$name/README.md" ]; then sed -i "1s/^# .*/# $name/" "src/$name/README.md"; fi
echo "Made src/$name from src/$from. Build it with: make src/$name"
