#!/bin/sh
# Makes an archive of another one's members and some more objects.
#   archive.sh AR ARCHIVE 'OBJECT...' OUTPUT

# q, not r: objects from different folders may share a name.
# shellcheck disable=SC2086
cat "$2" >"$4" && $1 qs "$4" $3
