#!/bin/sh
# Packs the SDK with its programs and libraries. For the machine that unpacks it they are native, so
# a cross build's go into bin/linux too.
#   dist.sh PROJECT...

# shellcheck source=tools/install/stage.sh
. tools/install/stage.sh

home=$stage/clkit-$version
copy_parts "$home" Makefile CMakeLists.txt common.mk common shared src/*/. docs tools bench tests README.md LICENSE \
  .clang-format .clang-tidy .flake8 .gitignore
copy_library 0 "$home/lib/linux/release/libclkit.a"
copy_library 1 "$home/lib/linux/debug/libclkit.a"

mkdir -p "$home/bin/linux/release" "$home/bin/linux/debug" dist
for project; do
  for output in $(ask_make -C "$project" print-outputs); do
    output=bin/$platform/release/${output##*/}
    # A sample that was skipped for want of a package has none.
    if [ -f "$output" ]; then install -m 755 "$output" "$home/bin/linux/release"; fi
  done
done

[ "$platform" != linux ] || platform=linux-$(uname -m)
archive=dist/clkit-$version-$platform.tar.gz
tar -czf "$stage/archive" --owner=0 --group=0 --numeric-owner --sort=name -C "$stage" "clkit-$version"
mv "$stage/archive" "$archive"
echo "Made $archive"
