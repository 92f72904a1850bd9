// The library's parsers, for libFuzzer and for the seeded test in tests/runtime. Whatever a parser
// is given, it must return something sound or throw InputError.
#pragma once

#include "parsers_of_media.hpp"

#include <clkit/base/text.hpp>
#include <clkit/io/matrix_market.hpp>
#include <clkit/io/npy.hpp>
#include <clkit/io/npy_header.hpp>
#include <clkit/io/npz.hpp>
#include <clkit/runtime/program/offset_text.hpp>
#include <clkit/runtime/program/source.hpp>
#include <clkit/tuning/tuning_file.hpp>

#include <algorithm>

namespace fuzz {

inline void read_npy(const std::string& folder, const std::string& bytes) {
  const clkit::NpyFile file(as_file(folder + "input.npy", bytes));
  require(file.size() <= 1032 * bytes.size(), "an array has no more elements than its file can unpack to");
  file.read<clkit::double2>();
  file.read<float>();
  file.read<int16_t>();
}

inline std::vector<std::string> npy_seeds() {
  std::vector<std::string> seeds;
  for (const char* type : {"<f4", ">i2", "<c8", "|b1", "<f2"})
    seeds.push_back(clkit::detail::npy_header_bytes(type, {2, 3}) + std::string(6 * (type[2] - '0'), '\1'));
  seeds.push_back(seeds[0]);
  seeds.back().replace(seeds.back().find("False"), 5, "True ");
  return seeds;
}

// Deflate's blocks may be stored as they are. The checksum is gzip's.
inline std::string gzipped(const std::string& bytes) {
  const uint16_t sizes[] = {static_cast<uint16_t>(bytes.size()), static_cast<uint16_t>(~bytes.size())};
  const uint32_t trailer[] = {clkit::detail::crc32(0, bytes.data(), bytes.size()), sizes[0]};
  return std::string("\x1F\x8B\10\0\0\0\0\0\0\3\1", 11) +
         std::string(reinterpret_cast<const char*>(sizes), 4) + bytes +
         std::string(reinterpret_cast<const char*>(trailer), 8);
}

inline std::vector<std::string> idx_seeds() {
  const std::string bytes("\0\0\10\2\0\0\0\2\0\0\0\3abcdef", 18), floats("\0\0\15\1\0\0\0\1?abc", 12);
  return {gzipped(bytes), bytes, floats};
}

inline std::vector<std::string> npz_seeds() {
  const auto [before, after] =
      clkit::detail::npz_around(clkit::detail::npy_header_bytes("|u1", {3}), "abc", 3);
  return {before + "abc" + after};
}

// A form feed divides the input into the table and what the user chooses of it.
inline void read_table(const std::string& folder, const std::string& bytes) {
  std::vector<std::string> parts = clkit::split(bytes, "\f");
  parts.resize(2);
  const std::string path = as_file(folder + "input.csv", parts[0]);
  const clkit::NpyFile file(path + ":" + parts[1], 1 + bytes.size() % 3);
  require(file.read<clkit::double2>().size() == file.size(), "the cells fill the shape");
}

inline std::vector<std::string> table_seeds() {
  return {"Title\r\nname;a;\"b \"\"c\"\"\"\r\nx;1.200;2,5\r\ny;-3;nan\r\n\f2-,decimal=comma,from=3",
          ",0,1\n0,1e3,(1-2j)\n\n1,18446744073709551615,-1\n", "# re im\n1 2\n# c\n3\t4\n", gzipped("1,2\n")};
}

inline void read_matrix(const std::string& folder, const std::string& bytes) {
  const clkit::SparseMatrix matrix = clkit::load_matrix_market(as_file(folder + "input.mtx", bytes));
  const auto& starts = matrix.row_starts;
  require(starts.size() == matrix.rows + 1 && starts.back() == matrix.values.size() &&
              std::is_sorted(starts.begin(), starts.end()),
          "the rows share out the entries");
  for (uint32_t column : matrix.column_indices)
    require(column < matrix.columns, "each entry is in the matrix");
}

inline std::vector<std::string> matrix_seeds() {
  const std::string banner = "%%MatrixMarket matrix ";
  return {banner + "coordinate real general\n% comment\n2 3 2\n1 1 1.5e3\n2 3 -2\n",
          banner + "coordinate pattern symmetric\r\n3 3 2\r\n2 1\r\n3 3\r\n",
          banner + "array integer skew-symmetric\n3 3\n1\n2\n3\n"};
}

// Form feeds divide the input into the kernel file, a.h and b.h.
inline void expand_includes(const std::string& folder, const std::string& bytes) {
  for (const char* way_out : {"\"/", "</", ".."}) {
    if (clkit::contains(bytes, way_out)) throw clkit::InputError("this could name a file outside the folder");
  }
  std::vector<std::string> files = clkit::split(bytes, "\f");
  files.resize(3);
  as_file(folder + "a.h", files[1]);
  as_file(folder + "b.h", files[2]);
  clkit::detail::Source source({true, {}, "", "", [](const std::string&) { return "(<b.h>)"; }});
  source.append(folder + "main.cl", files[0]);
  require(source.text().find('\r') == std::string::npos, "the compiler counts the lines that the host does");
  source.locate(bytes);
  clkit::detail::Casts casts;
  clkit::detail::with_offsets(source.text(), {{"k", {{clkit::Parameter::Kind::global, "a", "float", {}}}}},
                              casts);
}

inline std::vector<std::string> include_seeds() {
  return {
      "#include \"a.h\" /* c\n*/\n#if 0\n#include <b.h>\n#else\ntypedef float real; // \\\n\n#endif\n"
      "\f#pragma once\r\n#include \"b.h\"\r\n\f#ifndef B\n#define B\n#include \"a.h\"\n#undef B\n#endif",
      "#define H(x) __has_include(x)\n#if defined(H) && H(<a.h>) || __has_include(\"b.h\")\n#include "
      "H\n#endif\n"
      "void k(float* a);\nkernel void k(global float* a) __attribute__((x)) { k((global float4*)a); }",
      "<kernel>:1:2: error: x\nerror: a.h:1:2 <Spelling=b.h:3:4>: 'y'\n"};
}

// With a right checksum, or nothing would get past it.
inline void read_program(const std::string& folder, const std::string& bytes) {
  const std::string path = as_file(folder + "program", clkit::detail::seal(bytes));
  const std::string again = encode(clkit::detail::read_saved_program(path));
  require(encode(clkit::detail::read_saved_program(as_file(path, again))) == again, "it survives saving");
}

inline std::vector<std::string> program_seeds() {
  clkit::detail::SavedProgram program{{"add.cl", "device", "-w", "key", "log", {}, {}}, "binary"};
  program.notes.signatures["add"] = {
      {clkit::Parameter::Kind::global, "a", "real", clkit::element_type<float>}};
  program.offsets = {"other binary", {{{"add", "a"}, 16}}};
  const std::string sealed = encode(program);
  return {sealed.substr(0, sealed.size() - clkit::detail::seal("").size())};
}

inline void read_tuning(const std::string& /*folder*/, const std::string& bytes) {
  const std::string again = as_text(clkit::parse_tuning_file(bytes));
  require(as_text(clkit::parse_tuning_file(again)) == again, "it survives saving");
}

inline std::vector<std::string> tuning_seeds() {
  return {as_text(clkit::TuningFile{{"A device", "1.0"}, {{"gemm", "gemm_cpu.cl", "GROUP=1 TILE=64"}}})};
}

struct Parser {
  const char* name;
  /// Parses the bytes by way of files in `folder`, which ends in a slash.
  void (*parse)(const std::string& folder, const std::string& bytes);
  /// Good inputs to start from.
  std::vector<std::string> (*seeds)();
};

inline constexpr Parser parsers[] = {
    {"npy", read_npy, npy_seeds},
    {"npz", read_npy, npz_seeds},
    {"idx", read_npy, idx_seeds},
    {"csv", read_table, table_seeds},
    {"matrix", read_matrix, matrix_seeds},
    {"include", expand_includes, include_seeds},
    {"program", read_program, program_seeds},
    {"tuning", read_tuning, tuning_seeds},
    {"netpbm", read_netpbm, netpbm_seeds},
    {"bmp", read_bmp, bmp_seeds},
    {"png", check_photo<clkit::detail::check_png>, png_seeds},
    {"jpeg", check_photo<clkit::detail::check_jpeg>, jpeg_seeds},
    {"y4m", read_video, video_seeds},
#if __has_include(<tiny_obj_loader.h>)
    {"obj", read_mesh<clkit::detail::read_obj>, obj_seeds},
#endif
    {"stl-text", read_mesh<clkit::detail::read_text_stl>, text_stl_seeds},
    {"stl-binary", read_mesh<clkit::detail::read_binary_stl>, binary_stl_seeds},
    {"ply", read_mesh<clkit::detail::read_ply>, ply_seeds}};

}  // namespace fuzz
