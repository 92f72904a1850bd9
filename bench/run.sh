#!/bin/sh
# Runs the benchmark programs in turn, and joins their CSV.
#   run.sh ONLY CSV_FILE PROGRAMS [OPTION...]

only=$1
csv=$2
programs=$3
shift 3

# On a processor newer than itself, OpenBLAS falls back to kernels that are several times slower.
if grep -qs avx512bw /proc/cpuinfo; then export OPENBLAS_CORETYPE="${OPENBLAS_CORETYPE:-SkylakeX}"; fi

scratch=$(mktemp -d) || exit
trap 'rm -rf "$scratch"' EXIT
echo 'case,device,ms,peer,peer_ms,ratio,share_of_peak' >"$scratch/all"

status=0
for program in $programs; do
  : >"$scratch/one"
  "$program" ${only:+"--only=$only"} --csv="$scratch/one" "$@" || status=$?
  # The script knows only the full sizes, and the first GPU.
  script=bench/${program##*/}/torch_peer.py
  case " $* " in *" --quick "* | *" --sweep "* | *" --peer=none "*) script= ;; esac
  if [ -f "$script" ] && command -v python3 >/dev/null; then PYTHONPATH=bench python3 "$script" "$scratch/one" || status=$?; fi
  tail -n +2 "$scratch/one" >>"$scratch/all"
done

if [ $status -eq 0 ] && [ -n "$only" ] && [ "$(wc -l <"$scratch/all")" -eq 1 ]; then
  echo "error: no case on this device has \"$only\" in its name." >&2
  exit 2
fi
if [ -n "$csv" ]; then cat "$scratch/all" >"$csv" || exit; fi
exit $status
