#!/bin/sh
# Checks a kernel file as OpenCL C 1.2, once for each of its "// Example defines: A=1 B=2" lines.
#   check-kernel.sh FILE.cl [MACRO=VALUE]

file=$1
further=$2
examples=$(sed -n 's|^// Example defines: ||p' "$file")

printf '%s\n' "$examples" | while read -r defines; do
  case $defines in
  *CLKIT_NVIDIA_SM=*) target=nvptx64-nvidia-nvcl ;;
  *) target=spir64 ;;
  esac
  set -f --
  for define in $defines $further; do set -- "$@" "-D$define"; done
  clang -x cl -cl-std=CL1.2 -target $target -nogpulib -fsyntax-only -Wall -Wextra -Werror \
    -Xclang -cl-ext=+cl_khr_fp16,+cl_khr_int64_base_atomics -D__OPENCL_VERSION__=120 \
    -Ishared -include clkit/cl/prelude.h "$@" "$file" || exit
done
