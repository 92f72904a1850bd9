#!/bin/sh
# Starts a project as a copy of a sample.
#   new-project.sh SAMPLE NAME          from the SDK's top folder: makes src/NAME
#   new-project.sh SAMPLE FOLDER SDK    makes a project anywhere, which builds into its own folder

from=${1#src/}
from=${from%/}
home=$3
start=''
if [ -n "$home" ]; then
  folder=${2%/}
  name=${folder##*/}
else
  folder=src/$2
  name=$2
fi
samples=${home:-.}/src

fail() {
  printf 'error: %s\n' "$1" >&2
  exit 2
}

case $name in
'') fail 'name the project: make new name=myproject [from=matrixMul]' ;;
[.+-]* | *[!A-Za-z0-9_.+-]*) fail "\"$name\" cannot name a project; use letters, digits, _ and -" ;;
esac
case $from in '' | */* | .*) fail "\"$from\" is not the name of a sample" ;; esac
[ -f "$samples/$from/Makefile" ] || fail "there is no sample \"$from\". There are: $(cd "$samples" && echo *)"
if [ -e "$folder" ] || [ -L "$folder" ]; then fail "$folder exists already"; fi

# The copy is the user's own, though an installation may be read-only.
mkdir -p -- "$folder" && cp -R -- "$samples/$from/." "$folder" && chmod -R u+w -- "$folder" || exit 2
CDPATH='' cd -- "$folder" || exit
sed -i '/^[[:space:]]*EXECUTABLE[[:space:]]*[:?]*=/s/=.*/= '"$name"'/' Makefile
if [ -f README.md ]; then sed -i "1s/^# .*/# $name/" README.md; fi

if [ -z "$home" ]; then
  echo "Made $folder from src/$from. Build it with: make $folder"
  exit
fi

# make cannot handle a path with spaces or punctuation, but it can handle a link to one.
case $home in *[!A-Za-z0-9_./+-]*) ln -s "$home" .clkit && home=.clkit ;; esac
sed -i -e "1i CLKIT_HOME ?= $home" -e "s|^include \.\./\.\./|include \$(CLKIT_HOME)/|" Makefile
printf '/bin/\n/obj/\n' >>.gitignore
grep -q '^KIND' Makefile || start=" && bin/linux/release/$name"
printf 'Made %s from the sample %s. In that folder: make%s\n' "$folder" "$from" "$start"
