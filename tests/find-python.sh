#!/bin/sh
# Prints the first python3 that can import all the given modules. It need not be the first on PATH.
#   find-python.sh MODULE...

imports=$(printf 'import %s;' "$@")
IFS=:
for folder in $PATH /usr/bin; do
  if "$folder/python3" -c "$imports" 2>/dev/null; then
    echo "$folder/python3"
    exit 0
  fi
done
exit 1
