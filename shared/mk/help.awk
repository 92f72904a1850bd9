# Prints the "## command: what it does" comments of makefiles as a table.
/^## / {
  colon = index($0, ": ")
  command = substr($0, 4, colon - 4)
  printf (length(command) > 36 ? "  %s\n%39s%s\n" : "  %-36s %s%s\n"), command, "", substr($0, colon + 2)
}
