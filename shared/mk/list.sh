#!/bin/sh
# Lists what make can build, and says in one line what it cannot.
#   list.sh projects               the folders in src/
#   list.sh files DIR [PATTERN]    the sources and kernels under DIR, and the files that match

usable() {
  case ${1##*/} in -*) return 1 ;; esac
  case $1 in *[[:space:]]* | *[][\;:\#%\$=\\*?\(\)\'\"\&\|\<\>,\`!{}~]*) return 1 ;; esac
}

skip() {
  printf 'Skipping "%s": %s.\n' "$1" "$2" >&2
}

bad_name='make cannot handle that name; rename it without spaces or punctuation'

case $1 in
projects)
  for folder in src/*/; do
    folder=${folder%/}
    if [ ! -d "$folder" ]; then
      continue
    elif ! usable "$folder"; then
      skip "$folder" "$bad_name"
    elif [ ! -f "$folder/Makefile" ]; then
      # Projects of the old SDK may be grouped in a folder, and tools/legacy finds those.
      find "$folder" -name Makefile | grep -q . ||
        skip "$folder" 'it needs a Makefile with the line "include ../../common.mk"'
    elif [ ! -f platform.mk ] && grep -qs '^include .*/platform\.mk' "$folder/Makefile" &&
      grep -qs -e -lCommon "$folder/Makefile"; then
      skip "$folder" "it is a project of Arm's Mali SDK, and needs the two-line Makefile of docs/migrating.md"
    else
      echo "$folder"
    fi
  done
  ;;
files)
  find -L "$2" \( -name '.?*' -o -path ./obj -o -path ./bin \) -prune -o -type f \
    \( -name '*.cpp' -o -name '*.cc' -o -name '*.cxx' -o -name '*.c' -o -name '*.cl' -o -name "${3:-*.cl}" \) -print |
    while IFS= read -r file; do
      if usable "$file"; then echo "${file#./}"; else skip "${file#./}" "$bad_name"; fi
    done
  ;;
esac
