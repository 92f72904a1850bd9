#!/bin/sh
# Fuzzes each parser in turn. What is learnt, and any input that fails, stays in obj/fuzz/.
#   run.sh FUZZER SECONDS [ONLY]

fuzzer=$1
seconds=$2
all=$("$fuzzer") || exit
if ! parsers=$(echo "$all" | grep -F -e "$3"); then
  printf 'error: only=%s matches none of the parsers:\n%s\n' "$3" "$all" >&2
  exit 2
fi

status=0
for parser in $parsers; do
  folder=obj/fuzz/$parser
  mkdir -p "$folder/corpus"
  if "$fuzzer" --parser="$parser" --seeds="$folder/corpus" -max_total_time="$seconds" -timeout=10 \
    -artifact_prefix="$folder/" "$folder/corpus" >"$folder/log" 2>&1; then
    echo "$parser: no fault. $(grep '^Done' "$folder/log")"
  else
    grep -v '^#[0-9]' "$folder/log" | tail -n 70
    echo "$parser: FAILED. To see it again: $fuzzer --parser=$parser FILE"
    status=1
  fi
done
exit $status
