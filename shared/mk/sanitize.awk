# Rewrites Oclgrind's reports as a compiler would print them, each place once, and passes other lines on.
# A report is a headline and then lines that start with a tab. Exits with 1 if there was any.
#
#   folders   where to look for the kernel files

# Oclgrind's own quotation ignores #line, and so shows the wrong text.
function quotation(file, number,    folder, count, i, path, text, at) {
  count = split(folders, folder, " ")
  for (i = 1; i <= count; i++) {
    path = file ~ /^\// ? file : folder[i] "/" file
    for (at = 0; at < number && (getline text < path) > 0; at++) continue
    close(path)
    sub(/\r$/, "", text)
    if (at == number) return sprintf("%5d | %s\n", number, text)
  }
  return ""
}

function read_place(    file, place) {
  file = $0
  sub(/^[^)]*\) of /, "", file)
  sub(/:$/, "", file)
  place = file ":" $3 ":" ($5 + 0)
  # A race is one, in either order.
  identity = ++places == 1 ? place : place < identity ? place " " identity : identity " " place
  files[places] = file
  numbers[places] = $3
  messages[places] = place (places == 1 ? ": error: " headline ", in " kernel : ": note: the other one is here") who
}

function end_report(    i) {
  if (kernel != "" && !((headline, identity) in seen)) {
    seen[headline, identity] = 1
    findings++
    if (places == 0) print "error: " headline ", in " kernel who
    for (i = 1; i <= places; i++) printf "%s\n%s", messages[i], quotation(files[i], numbers[i])
  } else if (kernel == "" && headline != "") {
    print headline
  }
  headline = kernel = who = ""
  places = 0
}

/^\tKernel:/ {
  kernel = $2
  sub(/ address 0x[0-9a-f]*/, "", headline)
  identity = ""
}

kernel != "" && /^\t/ {
  if (match($0, /Global\([0-9,]*\)/)) who = ", work-item " substr($0, RSTART + 6, RLENGTH - 6)
  if (/^\tOnly /) who = ": o" substr($0, 3)
  if (/^\tAt line /) read_place()
  next
}

{ end_report() }

/^sanitize status / { status = $3; next }
/^Oclgrind: .* errors generated/ { next }
/^OCLGRIND FATAL ERROR|^Loading Oclgrind plugin failed/ { findings++ }

{ headline = $0 }

END {
  if (findings) print "sanitize: " findings (findings == 1 ? " finding" : " findings")
  else if (status != 0) print "sanitize: no findings, but the program ended with status " status
  else print "sanitize: clean"
  exit findings || status != 0
}
