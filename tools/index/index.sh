#!/bin/sh
# Prints the index of these samples, as Markdown. One whose README names no level is left out.
#   index.sh NAME...

export LC_ALL=C

# Level, length of the source, name, summary and 1 for a white paper, with tabs between them.
describe() {
  [ -f "src/$1/README.md" ] || return 0
  bytes=$(find "src/$1" -type f ! -name '*.md' ! -name '*.png' ! -name '*.svg' -exec cat {} + | wc -c)
  awk -v name="$1" -v bytes="$bytes" '
    { gsub(/\t/, " "); sub(/[ \r]+$/, "") }
    NR > 1 && summary == "" { summary = $0 }
    !level && /^Level: [1-7]$/ { level = $2 }
    /^White paper: yes$/ { paper = 1 }
    END { if (level) printf "%d\t%09d\t%s\t%s\t%d\n", level, bytes, name, summary, paper }' "src/$1/README.md"
}

cat <<'END'
# The samples

<!-- Written by `make index`, from the first lines of each sample's README. -->

Each level builds on those before it, and lists its shortest samples first. A white paper also explains its method
and why each step is faster.
END

for name; do describe "$name"; done | sort | awk -F '\t' '
  BEGIN { split("First steps,The machine,Patterns,Numerics,Pictures,Simulation,Applications", titles, ",") }
  $1 != level {
    level = $1
    printf "\n## %d. %s\n\n| Sample | What it does | White paper |\n|---|---|---|\n", level, titles[level]
  }
  {
    gsub(/\|/, "\\|", $4)
    printf "| [%s](../src/%s/README.md) | %s | %s |\n", $3, $3, $4, $5 ? "yes" : ""
  }'
