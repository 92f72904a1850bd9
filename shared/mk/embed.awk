# Prints assembler source that embeds the kernel files named as arguments, and every file that they
# include. runtime/program/embedded.cpp reads the table: name, NUL, 32-bit size, bytes; an empty name ends it.
#
#   symbol           the table's name
#   drop             a prefix to leave off each embedded name
#   dirs             the project's -I folders
#   target, depfile  for the dependency file that make reads
#   remake           optional: a phony target, to depend on once an include that is missing appears

function readable(path,    line, status) {
  status = (getline line < path)
  close(path)
  return status >= 0
}

function folder_of(path) {
  sub(/[^\/]*$/, "", path)
  return path
}

# Removes "." and "x/.." as runtime/program/source.cpp does, so that both arrive at one name.
function normal(path,    parts, count, kept, depth, i, result) {
  count = split(path, parts, "/")
  for (i = 1; i <= count; i++) {
    if (parts[i] == "." || (parts[i] == "" && i > 1)) continue
    if (parts[i] == ".." && depth > 0 && kept[depth] != "..") depth--
    else kept[++depth] = parts[i]
  }
  result = kept[1]
  for (i = 2; i <= depth; i++) result = result "/" kept[i]
  return result
}

function add(name, path) {
  name = normal(name)
  if (!(name in path_of)) {
    if (!readable(path)) {
      missing[path] = 1
      return 0
    }
    path_of[name] = path
    names[++total] = name
  }
  return 1
}

# A file that is not found may be the library's, or inside #if 0. Program reports it if it matters.
function add_include(includer, wanted,    i) {
  if (add(folder_of(includer) wanted, folder_of(path_of[includer]) wanted)) return
  if (add(wanted, drop wanted)) return
  for (i = 1; i <= dir_count; i++)
    if (add(wanted, dir[i] "/" wanted)) return
}

function scan(name,    line, wanted, count, i) {
  while ((getline line < path_of[name]) > 0) {
    if (!match(line, /#[ \t]*include[ \t]*["<][^">]+[">]/)) continue
    line = substr(line, RSTART, RLENGTH - 1)
    sub(/^[^"<]*["<]/, "", line)
    wanted[++count] = line
  }
  close(path_of[name])
  for (i = 1; i <= count; i++) add_include(name, wanted[i])
}

function for_make(path) {
  gsub(/[ #:]/, "\\\\&", path)
  gsub(/\$/, "$$", path)
  return path
}

BEGIN {
  dir_count = split(dirs, dir, " ")
  for (argument = 1; argument < ARGC; argument++) add(substr(ARGV[argument], length(drop) + 1), ARGV[argument])
  for (file = 1; file <= total; file++) scan(names[file])

  printf ".section .rodata\n.globl %s\n%s:\n", symbol, symbol
  printf "" > depfile
  for (file = 1; file <= total; file++) {
    path = path_of[names[file]]
    printf ".asciz \"%s\"\n.4byte 2f - 1f\n1: .incbin \"%s\"\n2:\n", names[file], path
    printf "%s: %s\n%s:\n", for_make(target), for_make(path), for_make(path) > depfile
  }
  for (path in missing) {
    if (remake && path ~ /^[-A-Za-z0-9_.\/ +]+$/)
      printf "%s: $(if $(wildcard %s),%s)\n", target, for_make(path), remake > depfile
  }
  # %progbits, because @ starts a comment on 32-bit Arm.
  print ".byte 0\n.section .note.GNU-stack,\"\",%progbits"
}
