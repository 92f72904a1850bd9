#!/bin/sh
# Prints the flags that make a compiler use a board's headers and libraries.
#   sysroot-flags.sh SYSROOT COMPILER...

root=$(realpath -e "$1" 2>/dev/null) || exit
shift
case $root in *[[:space:]]*) exit 1 ;; esac
[ -d "$root/usr/include" ] || exit
echo "--sysroot=$root"

# Debian's cross compilers search their own C and C++ libraries before any sysroot, and the program
# would then need the PC's version of glibc. So a Debian board's folders are named one by one.
triplet=$("$@" -print-multiarch 2>/dev/null)
version=$(find "$root/usr/include/$triplet/c++" -mindepth 1 -maxdepth 1 -printf '%f\n' 2>/dev/null | sort -V | tail -n 1)
[ -n "$triplet" ] && [ -n "$version" ] || exit 0

echo -nostdinc
printf -- '-isystem %s\n' "$root/usr/include/c++/$version" "$root/usr/include/$triplet/c++/$version" \
  "$("$@" -print-file-name=include)" "$root/usr/include/$triplet" "$root/usr/include"
printf -- '-B%s\n' "$root"/usr/lib/gcc/*/"$version" "$root/usr/lib/$triplet"
