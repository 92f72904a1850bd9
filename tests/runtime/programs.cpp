// Compiling: defines, includes, errors, saved programs and the cache.

#include "fixtures.hpp"

#include <clkit/runtime/debug/mode.hpp>
#include <clkit/runtime/program/placeholder.hpp>
#include <clkit/runtime/program/saved_program.hpp>
#include <clkit/runtime/program/source.hpp>

#include <unistd.h>
#include <utime.h>

#include <filesystem>
#include <future>
#include <sstream>

namespace {

using clkit::concat;
using clkit::InputError;
using clkit::Program;

const std::string answer_source =
    "kernel void answer(global int* out, uint bias) { *out = ANSWER + bias; }\n";

int answer_of(const Program& program) {
  const clkit::Buffer<int> out(device(), 1);
  queue().run(program.kernel("answer"), one_item, out, size_t{0});
  return queue().download(out)[0];
}

TEST(Programs, UnknownNamesListTheKnownOnes) {
  EXPECT_TRUE(fails_with([] { Program(device(), "lost.cl"); }, {"lost.cl", "kernels/launches.cl"}));
  EXPECT_TRUE(fails_with([] { kernel("ad"); }, {"kernels/launches.cl", "\"ad\"", "echo_numbers"}));
  EXPECT_TRUE(
      fails_with<InputError>([] { Program::from_file(device(), "lost.cl"); }, {"lost.cl", "No such"}));
  EXPECT_EQ(kernel("add").signature(), "add(global int* values, int amount, ulong count)");
}

TEST(Programs, OneMayHaveNoKernels) {
  const Program program = Program::from_source(device(), "int helper(int x) { return x; }");
  EXPECT_TRUE(fails_with([&] { program.kernel("helper"); }, {"It has: none"}));
}

TEST(Programs, OnlyKernelsWithoutParametersGetAPlaceholder) {
  using clkit::detail::with_placeholders;
  for (const char* head : {"kernel void a(", "__kernel\nvoid\na (\n", "kernel CLKIT_GROUP(8, 1) void a(",
                           "kernel void __attribute__((vec_type_hint(int))) a("}) {
    for (const char* none : {"", "void"})
      EXPECT_EQ(with_placeholders(concat(head, none, ") {}")), concat(head, "int clkit_placeholder) {}"));
  }
  for (const char* other : {"kernel void a(int n) { b(); }", "// The kernel's helper.\nvoid b(void) {}"})
    EXPECT_EQ(with_placeholders(other), other);
}

TEST(Programs, KernelsWithoutParametersRunBesideOthers) {
  const ScratchFolder folder;
  const std::string source = "#define ANSWER 42\nkernel void idle(void) {}\n" + answer_source;
  for (const std::string& text : {source, clkit::detail::with_placeholders(source)}) {
    const Program compiled = Program::from_source(device(), text);
    compiled.save(folder.path("idle.bin"));
    for (const Program& program : {compiled, Program::load(device(), folder.path("idle.bin"))}) {
      EXPECT_EQ(program.kernel("idle").signature(), "idle()");
      queue().run(program.kernel("idle"), one_item);
      EXPECT_EQ(answer_of(program), 42);
    }
  }
}

TEST(Programs, DefinesArriveExactly) {
  const clkit::Defines defines = {{"T", "unsigned int"},
                                  {"GAIN", 0.1f},
                                  {"STEP", -3},
                                  {"TWICE(x)", "((x) +\n (x))"},
                                  {"ANSWER", "(GAIN == 0.1f) + (T)TWICE(1-STEP) + FROM_OPTION"}};
  EXPECT_EQ(answer_of(Program::from_source(device(), answer_source, defines, "-DFROM_OPTION=100")), 109);
}

TEST(Programs, AssertionsCostNothingUnlessDebugging) {
  const Program program = Program::from_source(device(), R"(
      kernel void answer(global int* out, uint bias) {  // no printf here
        *out = bias;
        CLKIT_ASSERT(++*out);
      })");
  EXPECT_EQ(answer_of(program), clkit::detail::debugging() ? 1 : 0);
  EXPECT_FALSE(program.kernel("answer").state().facts.prints) << "or each launch would wait";
}

TEST(Programs, ACopyOfALibraryKernelFindsItsNeighbours) {
  clkit::detail::Source source({false, {}, "clkit/cl/"});
  source.append("copy.cl", "#include \"prelude.h\"\n");
  EXPECT_TRUE(clkit::contains(source.code(), "#define CLKIT_JOIN"));
}

struct Includes : testing::Test {
  std::string expanded(const std::string& text) const {
    clkit::detail::Source source({true, {}, ""});
    source.append(folder.path("main.cl"), text);
    return source.text();
  }

  ScratchFolder folder;  // with spaces in its name
};

TEST_F(Includes, FilesAsPeopleSaveThemBuild) {
  folder.write("sub dir/windows.h",
               "\xEF\xBB\xBF#pragma once\r\n#include \"../a.h\"\r\n#define ONE \\\r\n 1\r\n");
  folder.write("a.h",
               "// caf\xE9\n#ifndef A_H\n#define A_H\n#include \"b.h\"\nenum { a = 20 };\n#endif // A_H");
  folder.write(
      "b.h",
      "#if !defined(B_H)\n#define B_H\n#include \"a.h\"\n#include \"b.h\"\nenum { b = 300 };\n#endif\n");
  folder.write("other/far.h", "#pragma once\n#include \"near.h\"\n");
  folder.write("other/near.h", "enum { near = 4000 }; // ends in a backslash \\");
  folder.write("term.h", "\xC2\xA0+ 10000\n");
  const std::string main =
      folder.write("main.cl",
                   "\xEF\xBB\xBF/* #include \"no.h\"\n#include \"no.h\" */\n"
                   "// spliced \\\n#include \"no.h\"\n"
                   "#if 0\n#include \"no.h\"\n#include <far.h>\nit's prose\n#endif\n"
                   "  #  include \"sub dir/windows.h\" /* a comment\nthat goes on */\n"
                   "#include\"b.h\"\n/* first */ #include <far.h> // why\n#include <far.h>\n"
                   "enum { terms = 0\n#include \"term.h\"\n#include \"term.h\"\n};\n"
                   "#define ANSWER (ONE + a + b + near + terms)\n" +
                       answer_source);
  EXPECT_EQ(answer_of(Program::from_file(device(), main, {}, "-I \"" + folder.path("other") + "\"")), 24321);
}

TEST_F(Includes, MacrosMayNameAndSeekThem) {
  folder.write("t.h", "#define FIRST 1\n");
  folder.write("types/int.h", "#pragma once\nenum { second = 20 };\n");
  std::filesystem::create_directory_symlink("types", folder.path("link"));
  folder.write("count.h",
               "+ 100\n#ifndef ONE\n#define ONE\n#include \"count.h\"\n#elif !defined(TWO)\n#define "
               "TWO\n#include \"count.h\"\n#endif\n");
  const std::string main = folder.write("main.cl", R"(
      #define QUOTE(text) #text
      #define HEADER(type) QUOTE(types/type.h)
      #ifdef __OPENCL_VERSION__
      #define TYPES "t.h"
      #endif
      #include TYPES
      #include HEADER(T)
      #include "link/int.h"
      enum { third = 0
      #include "count.h"
      };
      #if __has_include("t.h") && !__has_include("lost.h") && __has_include(<clkit/cl/prelude.h>)
      #define ANSWER (FIRST + second + third)
      #endif
      )" + answer_source);
  EXPECT_EQ(answer_of(Program::from_file(device(), main, {{"T", "int"}})), 321);
}

TEST_F(Includes, ErrorsHaveTheUsersFileLineAndColumn) {
  folder.write("good.h", "\n\n\n");
  folder.write("bad.h", "#pragma once\r\n#include \"good.h\"\r\nint f(void) { return in_header; }\r\n");
  const std::string main =
      folder.write("main.cl",
                   "#include \"bad.h\" /* a */\n/**/ int g(void) { return after_comment; }\n"
                   "#if 0\n#include \"good.h\"\n#else\nint h(void) { return in_branch; }\n#endif\n"
                   "kernel void k(void) { at_end; }\n");
  EXPECT_TRUE(fails_with(
      [&] {
        Program::from_file(device(), main, {{"SOME", "1 +\n2"}});
      },
      {"CL_BUILD_PROGRAM_FAILURE", folder.path("bad.h:3:22: error"), "main.cl:2:27: error",
       "main.cl:6:22: error", "main.cl:8:23: error"}));
}

TEST_F(Includes, BrokenOnesAreCompileErrorsInTheirPlace) {
  folder.write("loop.h", "\n#include \"loop.h\"\n");
  folder.write("open.h", "/* never closed\n");
  const std::string main =
      folder.write("main.cl", "#include \"loop.h\"\n#include \"open.h\"\n#include \"lost.h\"\n");
  EXPECT_TRUE(fails_with([&] { Program::from_file(device(), main); },
                         {"loop.h:2:", "includes itself", "open.h:1:", "inside a comment",
                          "main.cl:3:", "cannot find the included file lost.h"}));
}

TEST_F(Includes, LayeredHeadersAreExpandedOnce) {
  std::string includes;
  for (int i = 0; i < 40; ++i) {
    const std::string body = concat(includes, "int body", i, ";\n");
    folder.write(concat(i, ".h"), i % 2 ? "#pragma once\n" + body
                                        : concat("#ifndef H", i, "\n#define H", i, "\n", body, "#endif\n"));
    includes = concat("#include \"", i, ".h\"\n", includes);
  }
  const std::string text = expanded(includes);
  ASSERT_TRUE(clkit::contains(text, "body0;"));
  EXPECT_EQ(text.find("body0;"), text.rfind("body0;"));
  const std::string reopened = expanded("#include \"0.h\"\n#undef H0\n#include \"0.h\"\n");
  EXPECT_NE(reopened.find("body0;"), reopened.rfind("body0;"));
}

TEST_F(Includes, InputPastTheLimitsIsRefused) {
  folder.write("0.h", std::string(1000, ' ') + "\n");
  for (int i = 1; i <= 70; ++i) {
    folder.write(concat(i, ".h"), concat("#include \"", i - 1, ".h\"\n#include \"", i - 1, ".h\"\n"));
    folder.write(concat("deep", i, ".h"), concat("#include \"deep", i + 1, ".h\"\n"));
  }
  EXPECT_TRUE(fails_with<InputError>([&] { expanded("#include \"40.h\""); }, {"main.cl", "16 MiB"}));
  EXPECT_TRUE(fails_with<InputError>([&] { expanded(std::string(500'001, '\n')); }, {"500000 lines"}));
  EXPECT_TRUE(fails_with<InputError>([&] { expanded(std::string("\xFF\xFEk\0", 4)); }, {"main.cl", "UTF-8"}));
  EXPECT_TRUE(
      clkit::contains(expanded("#include \"deep1.h\""), "#error \"includes may be nested up to 64 deep"));
}

// Each numbered line must be traced back to itself, whatever stands around it.
TEST_F(Includes, RandomFilesKeepTheirLineNumbers) {
  folder.write("h.h", "#pragma once\n/* a\nb */\n");
  const std::vector<std::string> noise = {"",
                                          "#include \"h.h\"",
                                          "#include \"no.h\" /* */",
                                          "/*",
                                          "*/",
                                          "// \\",
                                          "#if 1",
                                          "#else",
                                          "#endif",
                                          "\"/*\"",
                                          "#define X \\",
                                          "#pragma once",
                                          "'"};
  clkit::Random random(1);
  for (int round = 0; round < 200; ++round) {
    std::string text;
    for (size_t line = 1; line < 40; line += 2)
      text += concat(noise[random.below(noise.size())], round % 2 ? "\n" : "\r\n", "@", line + 1, "\n");
    clkit::detail::Source source({true, {}, ""});
    source.append(folder.path("main.cl"), text + "*/");

    size_t found = 0, number = 0;
    std::istringstream lines(source.text());
    for (std::string line; std::getline(lines, line);) {
      ++number;
      if (line[0] != '@') continue;
      ++found;
      ASSERT_EQ(source.locate(concat("<kernel>:", number, ":1")),
                folder.path(concat("main.cl:", line.substr(1), ":1")))
          << text;
    }
    ASSERT_EQ(found, 20u) << text;
  }
}

struct Cache : testing::Test {
  static Program build(int answer = 42, const std::string& options = "") {
    return Program::from_source(device(), answer_source, {{"ANSWER", answer}}, options);
  }

  const clkit::Device opened = device();  // before the driver could take the folder for its own cache
  ScratchFolder folder;
  Setting home{"XDG_CACHE_HOME", folder.path()}, on{"CLKIT_CACHE", "on"};
};

TEST_F(Cache, AHitRunsAndChecksItsArguments) {
  EXPECT_FALSE(build().from_cache());
  const Program hit = build();
  EXPECT_TRUE(hit.from_cache());
  EXPECT_EQ(answer_of(hit), 42);
  EXPECT_TRUE(
      fails_with([&] { queue().run(hit.kernel("answer"), one_item, clkit::Buffer<float>(device(), 1), 0); },
                 {"`global int* out`", "float"}));
  EXPECT_FALSE(build(43).from_cache());
  EXPECT_FALSE(build(42, "-cl-mad-enable").from_cache());

  const Setting off("CLKIT_CACHE", "off");
  EXPECT_FALSE(build().from_cache());
  const Setting nonsense("CLKIT_CACHE", "maybe");
  EXPECT_TRUE(fails_with<InputError>([] { build(); }, {"CLKIT_CACHE=maybe"}));
}

TEST_F(Cache, HoppersSecondBuildIsKeptToo) {
  const std::string text = R"(
      kernel void answer(global int* out, uint bias) {
        int value = CLKIT_NVIDIA_SM == 90 ? 0 : 42;
      #if CLKIT_NVIDIA_SM == 90
        asm volatile("//sm_90a mov.s32 %0, 42;\n" : "+r"(value));
      #endif
        *out = value + bias;
      })";
  for (const bool is_hit : {false, true}) {
    const Program program = Program::from_source(device(), text);
    EXPECT_EQ(program.from_cache(), is_hit);
    EXPECT_EQ(answer_of(program), 42);
    EXPECT_EQ(program.kernel("answer").signature(), "answer(global int* out, uint bias)");
  }
}

TEST_F(Cache, ADamagedEntryIsCompiledAgainAndReplaced) {
  build();
  const std::string entry = folder.files().at(0), whole = clkit::read_file(entry);
  clkit::detail::SavedProgram misplaced = clkit::detail::read_saved_program(entry);
  misplaced.notes.key = "another";
  std::string flipped = whole;
  flipped[whole.size() / 2] ^= 1;
  for (const std::string& bad :
       {std::string(), whole.substr(0, whole.size() / 2), flipped, encode(misplaced)}) {
    clkit::write_file(entry, bad);
    EXPECT_FALSE(build().from_cache());
  }
  EXPECT_TRUE(build().from_cache());
}

TEST_F(Cache, WritersAtOnceLeaveOneWholeEntry) {
  std::vector<std::future<Program>> builds(4);
  for (auto& each : builds) each = std::async(std::launch::async, [] { return build(); });
  for (auto& each : builds) EXPECT_EQ(answer_of(each.get()), 42);
  EXPECT_EQ(folder.files().size(), 1u);
  EXPECT_TRUE(build().from_cache());
}

TEST_F(Cache, AHomeThatCannotBeWrittenIsNoFailure) {
  folder.write("clkit", "a file, where the folder should be");
  testing::internal::CaptureStderr();
  EXPECT_EQ(answer_of(build()), 42);
  EXPECT_TRUE(clkit::contains(testing::internal::GetCapturedStderr(), "/clkit/programs/"));
}

TEST_F(Cache, TheLeastRecentlyUsedEntriesMakeRoom) {
  const std::string old = folder.write("clkit/programs/old", "");
  const utimbuf long_ago{1, 1};
  ASSERT_EQ(truncate(old.c_str(), 256 << 20), 0);
  ASSERT_EQ(utime(old.c_str(), &long_ago), 0);
  build();
  EXPECT_FALSE(clkit::is_file(old));
  EXPECT_TRUE(build().from_cache());
}

TEST_F(Cache, LoadRefusesAllButAWholeFileOfThisDriver) {
  const std::string path = folder.path("answer.bin");
  build().save(path);
  EXPECT_EQ(answer_of(Program::load(device(), path)), 42);

  clkit::detail::SavedProgram foreign = clkit::detail::read_saved_program(path);
  foreign.notes.device = "Mali-T624";
  foreign.binary = foreign.offsets.binary = "short";
  const std::string whole = encode(foreign);
  const auto load = [&](const std::string& bytes) {
    return [&, bytes] { Program::load(device(), folder.write("answer.bin", bytes)); };
  };
  EXPECT_TRUE(fails_with<InputError>(load(whole), {path, "Mali-T624", device().name()}));
  EXPECT_TRUE(fails_with<InputError>(load("clkit program 1\n"), {"another version"}));
  for (size_t size = 0; size < whole.size() - 16; ++size) {
    ASSERT_TRUE(
        fails_with<InputError>(load(whole.substr(0, size)), {path, size < 16 ? "clkit" : "checksum"}));
    if (size >= 18) {
      ASSERT_TRUE(fails_with<InputError>(load(clkit::detail::seal(whole.substr(0, size))), {"fields"}));
    }
  }
}

}  // namespace
