#!/bin/sh
# Packs the SDK with its programs and libraries. For the machine that unpacks it they are native, so
# a cross build's go into bin/linux too.
#   dist.sh PROJECT...

# shellcheck source=tools/install/stage.sh
. tools/install/stage.sh

home=$stage/clkit-$version
copy_parts "$home" Makefile common.mk common shared src docs tools bench tests README.md LICENSE \
  .clang-format .clang-tidy .flake8 .gitignore
copy_library 0 "$home/lib/linux/release/libclkit.a"
copy_library 1 "$home/lib/linux/debug/libclkit.a"

mkdir -p "$home/bin/linux/release" "$home/bin/linux/debug" dist
for project; do
  program=bin/$platform/release/$(ask_make -C "$project" print-executable)
  # A sample that was skipped for want of a package has no program.
  if [ -f "$program" ]; then install -m 755 "$program" "$home/bin/linux/release"; fi
done

[ "$platform" != linux ] || platform=linux-$(uname -m)
archive=dist/clkit-$version-$platform.tar.gz
tar -czf "$stage/archive" --owner=0 --group=0 --numeric-owner --sort=name -C "$stage" "clkit-$version"
mv "$stage/archive" "$archive"
echo "Made $archive"
