# shellcheck shell=sh disable=SC2034,SC2154
# What install.sh, uninstall.sh, dist.sh and deb.sh share. commands.mk sets MAKE, platform and link_flags.

set -e
umask 022
version=$(sed -n 's/^#define CLKIT_VERSION "\(.*\)"/\1/p' shared/clkit/version.h)
manifest=share/clkit/installed-files.txt
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

fail() {
  printf 'error: %s\n' "$1" >&2
  exit 2
}

# Sets `target` from DESTDIR and PREFIX.
choose_target() {
  case $2 in
  '' | /*) target=$1$2 ;;
  \~/*) target=$1$HOME${2#\~} ;;
  *) target=$1$PWD/$2 ;;
  esac
  target=${target:-/}
}

# copy_parts FOLDER PART...: those of the parts that exist, without what tools leave lying in them.
# For LINK/. it copies the folder that the link leads to.
copy_parts() {
  folder=$1
  shift
  for part; do
    shift
    if [ -e "$part" ]; then set -- "$@" "$part"; fi
  done
  mkdir -p "$folder"
  tar -cf "$stage/parts.tar" --mode=u+w,go=rX --exclude=.git --exclude=.clkit --exclude=__pycache__ --exclude=.cache \
    --exclude=.pytest_cache --exclude=compile_commands.json --exclude=common/lib "$@"
  tar -xf "$stage/parts.tar" --no-same-owner -C "$folder"
}

# A make that only prints takes no part in the jobs of the one that runs this script.
ask_make() {
  MAKEFLAGS=$(printf %s "$MAKEFLAGS" | sed 's/ --jobserver-[^ ]*//') $MAKE -s "$@"
}

# copy_library DBG FILE
copy_library() {
  install -D -m 644 "$(ask_make -f shared/mk/library.mk dbg="$1" print-library)" "$2"
}

# fill_in TEMPLATE FOLDER
fill_in() {
  mkdir -p "$2"
  sed -e "s/@VERSION@/$version/" -e "s/@LINK_FLAGS@/$link_flags/" "tools/install/$1.in" >"$2/$1"
}

# Lays out an installation under a folder. Nothing in it knows where that is, so it can be moved.
stage_installation() {
  home=$1/share/clkit
  copy_parts "$home" common.mk common shared src/*/. docs tools/browser tools/new-project.sh README.md LICENSE
  install -D -m 755 "bin/$platform/release/clkit" "$1/bin/clkit"
  (cd shared && find clkit -name '*.hpp' -o -name '*.h') | while IFS= read -r header; do
    install -D -m 644 "shared/$header" "$1/include/$header"
  done

  copy_library 0 "$1/lib/libclkit.a"
  copy_library 1 "$1/lib/libclkit-debug.a"
  mkdir -p "$home/lib/linux/release" "$home/lib/linux/debug"
  ln -sr "$1/lib/libclkit.a" "$home/lib/linux/release/libclkit.a"
  ln -sr "$1/lib/libclkit-debug.a" "$home/lib/linux/debug/libclkit.a"

  fill_in clkit.1 "$1/share/man/man1"
  fill_in clkit.pc "$1/lib/pkgconfig"
  fill_in clkit-config.cmake "$1/lib/cmake/clkit"
  fill_in clkit-config-version.cmake "$1/lib/cmake/clkit"
}

# Removes the files that an installation lists as its own, and the folders that this leaves empty.
remove_installation() (
  cd "$target"
  cp $manifest "$stage/installed"
  xargs -d '\n' rm -f -- <"$stage/installed"
  sed -n 's|/[^/]*$||p' "$stage/installed" | sort -ru | while IFS= read -r folder; do
    while [ "${folder#*clkit}" != "$folder" ] && rmdir "$folder" 2>/dev/null; do folder=${folder%/*}; done
  done
)
