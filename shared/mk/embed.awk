# Prints assembler source that embeds the kernel files named as arguments, and every file that they may
# include. runtime/program/embedded.cpp reads the table: name, NUL, 32-bit size, bytes; an empty name ends it.
#
# A file's name is its path from the project's folder, so that the program can search as a compiler would.
# One that is found through -I is there under an alias too, its path from that folder, for clkit_embedded_file().
# The entry "-" has a line "Nproject", a line "Ifolder" for each folder and a line "=alias" for each alias.
#
#   symbol           the table's name, or nothing. Any but the program's and clkit's joins the others in one section
#   project          the project's name
#   drop             a prefix to leave off each embedded name
#   dirs             the project's -I folders
#   target, depfile  for the dependency file that make reads
#   remake           optional: a phony target, to depend on once an include that is missing appears

function for_shell(text) {
  gsub(/'/, "'\"'\"'", text)
  return "'" text "'"
}

# Not by reading it, which ends awk if it is a folder.
function is_file(path) {
  if (!(path in tested)) tested[path] = system("test -f " for_shell(path)) == 0
  return tested[path]
}

function folder_of(path) {
  sub(/[^\/]*$/, "", path)
  return path
}

# Removes "." and "x/.." as runtime/program/include_search.cpp does, so that both arrive at one name.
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

function add(name, path, alias) {
  name = normal(name)
  alias = alias == "" ? "" : normal(alias)
  if (alias ~ /^clkit\//) name = alias  # the library's own files know it by no other
  if (!(name in path_of)) {
    if (!(name in given) && !is_file(path)) {
      missing[path] = 1
      return
    }
    path_of[name] = path
    names[++total] = name
  }
  if (alias != "" && !(alias in aliased)) {
    aliased[alias] = name
    aliases[++alias_count] = alias
    alias_of[name] = alias
  }
}

# Adds each file that the name may stand for. There may be none: it may be the library's, or inside #if 0.
# Program reports it if it matters.
function add_include(includer, wanted,    i) {
  if (wanted ~ /^\//) return add(wanted, wanted)
  add(folder_of(includer) wanted, folder_of(path_of[includer]) wanted,
      includer in alias_of ? folder_of(alias_of[includer]) wanted : "")
  add(wanted, drop wanted)
  for (i = 1; i <= dir_count; i++) add(dir[i] "/" wanted, dir[i] "/" wanted, wanted)
}

# Notes in `wanted` what the line includes, and in `guessed` the other names that a macro may lead to.
function scan_line(name, line,    before, quoted) {
  gsub(/\/\*([^*]|\*+[^*\/])*\*+\//, " ", line)
  if (line !~ /#|%:/ || line ~ /^[ \t]*\/\//) return
  if (line ~ /^[^A-Za-z]*(#|%:)[ \t]*include(_next)?[ \t]+[A-Za-z_]/) computed = 1
  if (line ~ /__has_include(_next)?[ \t]*\([ \t]*[A-Za-z_]/) computed = 1
  while (match(line, /"[^"]+"|<[^<>"]+>/)) {
    before = substr(line, 1, RSTART - 1)
    quoted = substr(line, RSTART + 1, RLENGTH - 2)
    line = substr(line, RSTART + RLENGTH)
    if (before ~ /include(_next)?[ \t(]*$/) {
      wanted[++wanted_count] = quoted
    } else if (quoted !~ /^\//) {
      guesser[++guess_count] = name
      guessed[guess_count] = quoted
    }
  }
}

function scan(name,    line, more, i) {
  wanted_count = 0
  while ((getline line < path_of[name]) > 0) {
    while (sub(/\\[ \t\r]*$/, "", line) && (getline more < path_of[name]) > 0) line = line more
    scan_line(name, line)
  }
  close(path_of[name])
  for (i = 1; i <= wanted_count; i++) add_include(name, wanted[i])
}

# Only the device's compiler can tell which file a macro names, and the host may define that macro. So every
# header of the project is embedded then, and of its -I folders but for the system's.
function add_headers(    i, folders, path) {
  folders = for_shell(drop ".")
  for (i = 1; i <= dir_count; i++) if (dir[i] !~ /^\/(usr|opt)\//) folders = folders " " for_shell(dir[i])
  listing = "find -L " folders " -name '.[!.]*' -prune -o -type f \\( -name '*.h' -o -name '*.hpp' -o" \
    " -name '*.clh' -o -name '*.inc' -o -name '*.inl' -o -name '*.def' \\) -print 2>/dev/null"
  while (((listing " | sort") | getline path) > 0) {
    listed++
    add(index(path, drop) == 1 ? substr(path, length(drop) + 1) : path, path)
  }
}

function embed(name, directive) {
  printf ".asciz \"%s\"\n.4byte 2f - 1f\n1: %s\n2:\n", name, directive
}

function for_make(path) {
  gsub(/[ #:]/, "\\\\&", path)
  gsub(/\$/, "$$", path)
  return path
}

BEGIN {
  gsub(/["\\]/, "", dirs)
  dir_count = split(dirs, dir, " ")
  for (argument = 1; argument < ARGC; argument++) {
    name = substr(ARGV[argument], length(drop) + 1)
    given[normal(name)] = 1
    add(name, ARGV[argument])
  }
  for (file = 1; file <= total; file++) {
    scan(names[file])
    if (computed && listing == "") add_headers()
    while (computed && guesses_done < guess_count) {
      guesses_done++
      add_include(guesser[guesses_done], guessed[guesses_done])
    }
  }

  print symbol ~ /^clkit_(project|library)_files$/ ? ".section .rodata" : ".section clkit_libraries,\"a\",%progbits"
  if (symbol != "") printf ".globl %s\n.hidden %s\n%s:\n", symbol, symbol, symbol
  printf "" > depfile
  for (file = 1; file <= total; file++) {
    path = path_of[names[file]]
    embed(names[file], ".incbin \"" path "\"")
    printf "%s: %s\n%s:\n", for_make(target), for_make(path), for_make(path) > depfile
  }
  gsub(/["\\]/, "", project)
  folder_list = "N" project "\\n"
  for (i = 1; i <= dir_count; i++) folder_list = folder_list "I" dir[i] "\\n"
  for (i = 1; i <= alias_count; i++) {
    if (aliases[i] in path_of) continue
    embed(aliases[i], ".incbin \"" path_of[aliased[aliases[i]]] "\"")
    folder_list = folder_list "=" aliases[i] "\\n"
  }
  embed("-", ".ascii \"" folder_list "\"")

  if (remake && listing != "")
    printf "%s: $(if $(filter-out %d,$(shell %s | wc -l)),%s)\n", target, listed, listing, remake > depfile
  for (path in missing) {
    if (remake && path ~ /^[-A-Za-z0-9_.\/ +]+$/)
      printf "%s: $(if $(wildcard %s/.),,$(if $(wildcard %s),%s))\n", target, for_make(path), for_make(path), remake > depfile
  }
  # %progbits, because @ starts a comment on 32-bit Arm.
  print ".byte 0\n.section .note.GNU-stack,\"\",%progbits"
}
