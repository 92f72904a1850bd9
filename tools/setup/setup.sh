#!/bin/sh
# Installs the missing packages of every packages.txt, then makes sure that a device works.
#   setup.sh BIN_FOLDER ARCH [GOAL...]     ARCH is empty for a native build

bin=$1
arch=$2
shift 2
goals=$*

essential="build $arch"
needs=$essential
for goal in ${goals:-all}; do
  [ "$goal" = demo ] || needs="$needs samples $goal"
done
if grep -rqs --include=Makefile '^USEGL' src; then needs="$needs opengl"; fi

rows() {
  grep -hsv '^#' ./*/packages.txt tools/*/packages.txt
}

# One interpreter must have all the modules. The packages would go to the system's own.
has_module() {
  # shellcheck disable=SC2046
  /usr/bin/python3 -c "import $1" || sh tests/find-python.sh $(rows | awk '$3 == "python" { print $4 }')
}

has() {
  case $1 in
  compiler) command -v "${CXX%% *}" || command -v g++ ;;
  command) command -v "$2" ;;
  file) [ -e "$2" ] ;;
  package) dpkg-query -W -f '${db:Status-Abbrev}\n' "$2" | grep '^ii' ;;
  header) printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$2" | $CXX -E -x c++ - || [ -f "/usr/include/$2" ] ;;
  python) has_module "$2" ;;
  driver) grep -il "$2" "${OPENCL_VENDOR_PATH:-/etc/OpenCL/vendors}"/*.icd ;;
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
  rows | while read -r uses package probe subject; do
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

apt_install() {
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -y --no-install-recommends --no-remove install "$@"
}

install() {
  [ $# -gt 0 ] || return 0
  if ! has command apt-get; then
    echo "Install your system's equivalents of these Debian packages: $*"
    return 1
  fi
  if [ "$(id -u)" != 0 ] && ! has command sudo; then
    echo "There is no sudo. As root, run: apt-get install --no-install-recommends $*"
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
  if [ $# -eq 0 ] || apt_install "$@"; then return 0; fi
  [ $# -gt 1 ] || return 1
  echo 'One package may be keeping out the others, so each gets its own turn.'
  for package; do apt_install "$package"; done
}

device_works() {
  "$bin/template" --quick "$@" >/dev/null 2>&1
}

# Only what the build needs is fatal. Samples and tests that lack a package are skipped, and say so.
# shellcheck disable=SC2046
install $(missing_packages)
needs=$essential
absent=$(missing_packages | tr '\n' ' ')
if [ -n "$absent" ]; then
  echo "error: clkit cannot be built without: $absent" >&2
  exit 1
fi

[ -z "$arch" ] || exit 0  # the device is on another machine
$MAKE src/template || exit
unset CLKIT_DEVICE
if ! device_works; then
  echo 'No OpenCL device works yet; PoCL runs kernels on the CPU.'
  has driver pocl || install pocl-opencl-icd
  if ! device_works; then
    $MAKE clkit && "$bin/clkit" doctor
    exit 1
  fi
fi

for node in /dev/nvidiactl /dev/mali0 /dev/kfd; do
  if [ -e "$node" ] && ! device_works --device=gpu; then
    echo "warning: $node shows a GPU driver, but OpenCL cannot use that GPU, so programs will run on the CPU." >&2
    echo "warning: To see why, run: make clkit && $bin/clkit doctor" >&2
  fi
done
