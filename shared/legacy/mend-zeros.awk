# Turns the 0 or NULL beside some comparison operators into a null pointer.
#   awk -f mend-zeros.awk PLACES PREPROCESSED_SOURCE
# Each line of PLACES has an operator's line and column, last place first.

FILENAME == ARGV[1] {
  columns[$1] = columns[$1] " " $2
  next
}

# The preprocessor gives NULL, which comes from a system header, a line of its own.
/^ *__null *$/ && after_operator { $0 = "(void*)0" }
!/^# [0-9]/ && NF { after_operator = 0 }

FNR in columns {
  count = split(columns[FNR], column, " ")
  for (i = 1; i <= count; i++) {
    before = substr($0, 1, column[i] - 1)
    after = substr($0, column[i])
    if (after ~ /^[<>]=? *$/) after_operator = 1
    else if (after ~ /^[<>]=?[ (]*(0|__null)/) sub(/0|__null/, "(void*)&", after)
    else sub(/(0|__null)[uUlL) ]*$/, "(void*)&", before)
    $0 = before after
  }
}

{ print }
