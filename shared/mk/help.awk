# Prints the "## command: what it does" comments of makefiles as a table.
/^## / {
  colon = index($0, ": ")
  printf "  %-42s %s\n", substr($0, 4, colon - 4), substr($0, colon + 2)
}
