# Prints an entry of compile_commands.json for each kernel file that is named, and for each file of this
# folder that those include. A header is given the macros of the first kernel that includes it.
#
#   ENVIRON["directory"], ENVIRON["command"]   as JSON strings, without the quotes

function json(text) {
  gsub(/["\\]/, "\\\\&", text)
  return text
}

function example_defines(file,    line, words, count, i, options) {
  while ((getline line < file) > 0 && !sub(/^\/\/ Example defines: /, "", line)) line = ""
  close(file)
  sub(/\r$/, "", line)
  count = split(line, words, " ")
  for (i = 1; i <= count; i++) options = options " '-D" json(words[i]) "'"
  return options " -target " (line ~ /CLKIT_NVIDIA_SM=/ ? "nvptx64-nvidia-nvcl" : "spir64")
}

function describe(file, options,    line, word, folder, macros, wanted, macros_of, count, i) {
  if (file in described) return
  described[file] = 1
  folder = file
  sub(/[^\/]*$/, "", folder)
  while ((found = getline line < file) > 0) {
    if (file ~ /\.cl$/ && line ~ /^#define [A-Za-z0-9_]+ +[A-Za-z0-9_.]+[ \r]*(\/\/.*)?$/) {
      split(line, word, /[ \r]+/)
      macros = macros " -D" word[2] "=" word[3]
    } else if (match(line, /^[ \t]*#[ \t]*include[ \t]*"[A-Za-z0-9_][-A-Za-z0-9_.\/]*"/)) {
      line = substr(line, 1, RLENGTH - 1)
      wanted[++count] = folder substr(line, index(line, "\"") + 1)
      macros_of[count] = macros
    }
  }
  close(file)
  if (found < 0) return
  printf "{\"directory\": \"%s\", \"file\": \"%s\", \"command\": \"%s%s -c %s\"}\n",
    ENVIRON["directory"], file, ENVIRON["command"], options, file
  for (i = 1; i <= count; i++) if (wanted[i] !~ /\.cl$/) describe(wanted[i], options macros_of[i])
}

BEGIN {
  for (argument = 1; argument < ARGC; argument++) describe(ARGV[argument], example_defines(ARGV[argument]))
}
