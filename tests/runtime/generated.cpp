// Seeded, generated programs, beside what plain Clang makes of them.

#include "fixtures.hpp"

#include <clkit/runtime/program/source.hpp>

#include <cstdio>

namespace {

using clkit::concat;

struct BesideClang : testing::Test {
  void SetUp() override {
    if (!clang("--version")) GTEST_SKIP() << "needs the package clang";
  }

  /// What it printed, or nothing if it failed.
  std::optional<std::string> clang(const std::string& arguments) const {
    const std::string command =
        concat("cd '", folder.path(), "' && clang -x cl -w ", arguments, " >output 2>&1");
    if (std::system(command.c_str()) != 0) return std::nullopt;
    return clkit::read_file(folder.path("output"));
  }

  std::optional<std::string> preprocessed(const std::string& arguments) const {
    const auto text = clang("-cl-no-stdinc -E -P " + arguments);
    return text ? std::optional(clkit::join(clkit::split(*text, " \n"), " ")) : std::nullopt;
  }

  std::string any_of(const std::vector<std::string>& choices) {
    return choices[random.below(choices.size())];
  }

  ScratchFolder folder;
  clkit::Random random{1};
};

struct GeneratedIncludes : BesideClang {
  static constexpr size_t names = 4;

  /// Only of a later name than `after`, so that every program ends.
  std::string header(size_t after) {
    const std::string name =
        concat(any_of({"", "", "", "../one/", "./"}), "h", after + 1 + random.below(names - after), ".h");
    return random.below(3) ? concat('"', name, '"') : concat('<', name, '>');
  }

  std::string condition() {
    return any_of({"defined(A)", "!defined B", "defined(GUARD2)", concat("__has_include(", header(0), ")"),
                   concat("defined A || \\\n __has_include(<h", names + 1, ".h>)"),
                   "__has_include(<main.cl>)", concat("HAS(", header(0), ") && !defined(A)")});
  }

  std::string statement(size_t file, int depth) {
    const std::string macro = any_of({"A", "B", "GUARD2", "GUARD3"});
    switch (file == names ? random.below(4) : random.below(depth < 2 ? 12 : 9)) {
      case 0: return concat("#undef ", macro, "\n");
      case 1: return concat("#ifndef ", macro, "\n#define ", macro, "\n#endif\n");
      case 2: return concat("word", ++words, " __LINE__ /* a\n#include \"no.h\" */ A\n");
      case 3:
        return any_of(
            {"// \\\n#include \"no.h\"\n", "\"/*\" __LINE__\n", "#if 0\nit's\n#include NONE\n#endif\n"});
      case 4: return concat("#undef NAME\n#define NAME ", header(file), "\n#include NAME\n");
      case 5:
        return concat(any_of({"# /* a\n */ include", "#inc\\\nlude", "%:include \\\n"}), header(file), "\n");
      case 6:
      case 7:
      case 8: return concat("#include ", header(file), "\n");
      default:
        std::string text = concat("#if ", condition(), "\n");
        text += statement(file, depth + 1);
        text += random.below(2) ? "#else\n" : concat("#elif ", condition(), "\n");
        return text + statement(file, depth + 1) + "#endif\n";
    }
  }

  std::string contents(size_t file) {
    std::string text = concat("word", ++words, "\n");
    for (int count = file == 0 ? 3 : 1; count > 0; --count) text += statement(file, 0);
    if (random.below(2))
      text = concat("#ifndef GUARD", file, "\n#define GUARD", file, "\n", text, "#endif\n");
    return any_of({"", "", "#pragma once\n", "#ifdef B\n#pragma once\n#endif\n"}) + text;
  }

  /// Clang stands in for the device, since it is much quicker to ask.
  std::string answer(const std::string& options, const std::string& question) const {
    folder.write("question.cl", question);
    const std::string text = preprocessed(options + " question.cl").value_or("\"\"");
    std::string value;
    for (size_t at = text.find('"') + 1; at < text.rfind('"'); ++at) value += text[at += text[at] == '\\'];
    return value;
  }

  int words = 0;
};

TEST_F(GeneratedIncludes, GiveTheSameText) {
  for (int round = 0; round < 25; ++round) {
    std::string files;
    for (size_t file = 1; file <= names; ++file) {
      for (const char* place : {"main/", "one/", "two/"}) {
        std::string text = contents(file);
        if (place == std::string("one/") && random.below(4) == 0)
          text += concat("#include_next <h", file, ".h>\n");
        files += concat("== ", folder.write(concat(place, "h", file, ".h"), text), "\n", text);
      }
    }
    const std::string main = "#define HAS(file) __has_include(file)\n" + contents(0);
    const std::string path = folder.write("main/main.cl", main), options = any_of({"", "-DA=1", "-DGUARD3"});

    clkit::detail::Source source(
        {true, {folder.path("one"), folder.path("two")}, "", options, [&](const std::string& question) {
           return answer(options, question);
         }});
    source.append(path, main);
    folder.write("expanded.cl", source.text());
    const auto expected = preprocessed(options + " -Ione -Itwo main/main.cl");
    ASSERT_TRUE(expected) << main << files;
    ASSERT_EQ(preprocessed(options + " expanded.cl"), expected) << options << "\n" << main << files;
  }
}

struct GeneratedTypes : BesideClang {
  std::string some_type(size_t earlier) {
    if (earlier > 0 && random.below(2)) return concat("t", random.below(earlier));
    if (random.below(6) == 0) return any_of({"signed char", "unsigned", "long int", "unsigned short"});
    const std::string scalar =
        any_of({"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float"});
    return scalar + any_of({"", "", "", "2", "3", "4", "8", "16"});
  }

  std::string definition(size_t index) {
    const std::string name = concat("t", index), first = some_type(index), second = some_type(index);
    switch (random.below(6)) {
      case 0:
        return concat("#ifdef WIDE\ntypedef ", first, " ", name, ";\n#else\ntypedef ", second, " ", name,
                      ";\n#endif\n");
      case 1:
        return concat("#define MAKE", index, "(name) typedef ", first, " name\nMAKE", index, "(", name,
                      ");\n");
      case 2:
        return concat("typedef ", any_of({"struct", "union", "struct __attribute__((packed))"}), " { ", first,
                      " a; ", second, " b[3]; } ", name, ";\n");
      case 3:
        return concat("// typedef ", second, " ", name, ";\n", first, " typedef *p", index, ", ", name,
                      ";\n");
      default: return concat("typedef ", first, " ", name, ";\n");
    }
  }
};

TEST_F(GeneratedTypes, HaveTheSameMeaningAndSize) {
  constexpr size_t types = 60;
  std::string text;
  for (size_t index = 0; index < types; ++index) text += definition(index);
  std::vector<std::string> parameters;
  for (size_t index = 0; index < types; ++index)
    parameters.push_back(concat("global t", index, "* a", index));
  text += concat("kernel void take(", clkit::join(parameters), ") {}\n");

  for (const char* options : {"", "-DWIDE"}) {
    std::string claims = text;
    const clkit::Kernel take = clkit::Program::from_source(device(), text, {}, options).kernel("take");
    for (size_t index = 0; index < types; ++index) {
      const clkit::ElementType type = take.parameters()[index].type;
      const std::string name = concat("t", index);
      const auto is = [&](const std::string& other) {
        return concat("__builtin_types_compatible_p(", name, ", ", other, ")");
      };
      const std::string meaning = !type.known() ? concat("__builtin_classify_type(*(", name, "*)0) >= 12")
                                  : type.name() == "char" ? is("char") + " || " + is("signed char")
                                                          : is(type.name());
      claims += concat("_Static_assert(sizeof(", name, ") == ", type.size, " && (", meaning, "), \"", name,
                       "\");\n");
    }
    folder.write("claims.cl", claims);
    EXPECT_TRUE(clang(concat(options, " -fsyntax-only claims.cl")))
        << clkit::read_file(folder.path("output"));
  }
}

}  // namespace
