#!/bin/sh
# Packs an installation under /usr as a Debian package.

# shellcheck source=tools/install/stage.sh
. tools/install/stage.sh
command -v dpkg-deb >/dev/null || fail 'make deb needs dpkg-deb, from the package dpkg'

case $platform in
linux) architecture=$(dpkg --print-architecture) ;;
linux-aarch64) architecture=arm64 ;;
*) architecture=${platform#linux-} ;;
esac

root=$stage/root
stage_installation "$root/usr"
gzip -9n "$root/usr/share/man/man1/clkit.1"
install -D -m 644 LICENSE "$root/usr/share/doc/clkit/copyright"
glibc=$(grep -aoE 'GLIBC_2\.[0-9]+' "$root/usr/bin/clkit" | sort -V | tail -n 1)

mkdir -p "$root/DEBIAN" dist
cat >"$root/DEBIAN/control" <<END
Package: clkit
Version: $version
Architecture: $architecture
Maintainer: the clkit authors
Section: devel
Priority: optional
Installed-Size: $(du -sk "$root/usr" | cut -f 1)
Depends: libc6 (>= ${glibc#GLIBC_}), libstdc++6, ocl-icd-libopencl1 | libopencl1, opencl-c-headers, g++ | c++-compiler, make
Recommends: pocl-opencl-icd | opencl-icd, libstb-dev, libtinyobjloader-dev
Suggests: gdb, oclgrind, libsdl2-2.0-0
Description: OpenCL SDK with tuned algorithms and samples
 A C++17 library, samples to copy and a make file to include. Programs check
 themselves, explain their errors, and pick the best device.
END

package=dist/clkit_${version}_$architecture.deb
dpkg-deb --root-owner-group -Zgzip -z6 --build "$root" "$stage/package" >/dev/null
mv "$stage/package" "$package"
echo "Made $package"
