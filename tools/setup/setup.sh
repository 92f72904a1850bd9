#!/bin/sh
# Installs the missing packages of every packages.txt, then makes sure that a device works.
#   setup.sh BIN_FOLDER [GOAL...]

bin=$1
shift
goals=$*

needs='build'
for goal in ${goals:-all}; do
  [ "$goal" = demo ] || needs="$needs samples $goal"
done

has() {
  case $1 in
  compiler) command -v "${CXX%% *}" ;;
  command) command -v "$2" ;;
  file) [ -e "$2" ] ;;
  package) dpkg-query -W -f '${db:Status-Abbrev}\n' "$2" | grep '^ii' ;;
  header) printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$2" | $CXX -E -x c++ - || [ -f "/usr/include/$2" ] ;;
  python) sh tests/find-python.sh "$2" ;;
  driver) grep -il "$2" /etc/OpenCL/vendors/*.icd ;;
  loader) [ -n "$OPENCL_LIBS$(installed_loaders)" ] ;;
  esac >/dev/null 2>&1
}

installed_loaders() {
  PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null | sed -n 's/^[[:space:]]*libOpenCL\.so.* => //p'
  for file in /usr/lib/libOpenCL.so* /usr/lib/"$(uname -m)"-*/libOpenCL.so*; do
    if [ -e "$file" ]; then echo "$file"; fi
  done
}

missing_packages() {
  grep -hsv '^#' ./*/packages.txt tools/*/packages.txt | while read -r uses package probe subject; do
    for need in $needs; do
      case ,$uses, in *,$need,*) has "$probe" "$subject" || echo "$package" ;; esac
    done
  done | sort -u
}

as_root() {
  if [ "$(id -u)" != 0 ]; then set -- sudo "$@"; fi
  echo "+ $*"
  "$@"
}

# PoCL and others depend on Debian's loader, which would overwrite or hide the one that a vendor installed.
would_replace_loader() {
  [ -n "$(installed_loaders)" ] && apt-get --simulate install --no-install-recommends "$1" 2>/dev/null |
    grep -q '^Inst ocl-icd-libopencl1 ('
}

install() {
  [ $# -gt 0 ] || return 0
  if ! has command apt-get; then
    echo "Install your system's equivalents of these Debian packages: $*"
    return 1
  fi
  as_root apt-get -qq update
  for package; do
    shift
    if would_replace_loader "$package"; then
      echo "Not installing $package: it would replace this machine's libOpenCL."
    elif ! apt-cache show "$package" >/dev/null 2>&1; then
      echo "Not installing $package: apt does not know it."
    else
      set -- "$@" "$package"
    fi
  done
  [ $# -eq 0 ] ||
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -y --no-install-recommends --no-remove install "$@"
}

device_works() {
  "$bin/template" --quick "$@" >/dev/null 2>&1
}

# Only what the build needs is fatal. Samples and tests that lack a package are skipped, and say so.
# shellcheck disable=SC2046
install $(missing_packages)
needs='build'
absent=$(missing_packages | tr '\n' ' ')
if [ -n "$absent" ]; then
  echo "error: clkit cannot be built without: $absent" >&2
  exit 1
fi

$MAKE src/template || exit
unset CLKIT_DEVICE
if ! device_works; then
  echo 'No OpenCL device works yet; PoCL runs kernels on the CPU.'
  has driver pocl || install pocl-opencl-icd
  device_works || "$bin/template" --quick || exit
fi

for node in /dev/nvidiactl /dev/mali0 /dev/kfd; do
  if [ -e "$node" ] && ! device_works --device=gpu; then
    echo "warning: $node shows a GPU driver, but OpenCL cannot use that GPU, so programs will run on the CPU." >&2
    echo "warning: Install the driver's OpenCL part, and check that you may read and write $node." >&2
  fi
done
