#include "catalogue.hpp"

#include "limits.hpp"

#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>

#include <md4c-html.h>

#include <algorithm>
#include <filesystem>

using nlohmann::json;

namespace {

// One file that cannot be read must not hide the whole list.
std::string text_or_nothing(const Tree& sdk, const std::string& path) {
  try {
    return clkit::plain_text(sdk.read(path, limits::text_file_bytes));
  } catch (const std::runtime_error&) {
    return "";
  }
}

std::string as_html(const std::string& markdown) {
  std::string html;
  const auto append = [](const MD_CHAR* part, MD_SIZE size, void* to) {
    static_cast<std::string*>(to)->append(part, size);
  };
  md_html(markdown.data(), markdown.size(), append, &html, MD_DIALECT_GITHUB | MD_FLAG_NOHTML, 0);
  return html;
}

struct Heading {
  std::string title, summary;
  int level = 0;  // 0 for a project that names none
  bool paper = false;
};

Heading read_heading(const std::string& markdown) {
  Heading heading;
  std::vector<std::string> lines = clkit::split(markdown, "\n");
  lines.resize(std::min<size_t>(lines.size(), 12));
  for (const std::string& line : lines) {
    const std::string plain = clkit::trim(line),
                      word = clkit::join(clkit::split(clkit::lowercase(plain), " \t"), "");
    if (word.size() == 7 && clkit::starts_with(word, "level:") && word[6] >= '1' && word[6] <= '7') {
      heading.level = word[6] - '0';
    } else if (word == "whitepaper:yes") {
      heading.paper = true;
    } else if (clkit::starts_with(plain, "#")) {
      if (heading.title.empty())
        heading.title = clkit::trim(plain.substr(std::min(plain.find_first_not_of('#'), plain.size())));
    } else if (heading.summary.empty()) {
      heading.summary = plain;
    }
  }
  return heading;
}

// The start of the first kernel stands in for the picture of a sample that draws none.
std::string kernel_excerpt(const Tree& sdk, const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    if (!clkit::ends_with(file, ".cl")) continue;
    const std::string text = "\n" + text_or_nothing(sdk, file);
    const size_t kernel = std::min(text.find("\nkernel "), text.find("kernel void "));
    if (kernel != std::string::npos) return text.substr(text.rfind('\n', kernel) + 1, 700);
  }
  return "";
}

// A Makefile that names another KIND makes a library or a Python module.
bool makes_program(const std::string& makefile) {
  for (const std::string& line : clkit::split(makefile, "\n")) {
    const std::vector<std::string> words = clkit::split(line, " \t:?=");
    if (words.size() > 1 && words[0] == "KIND") return words[1] == "program";
  }
  return !makefile.empty();
}

json describe_sample(const Tree& sdk, const std::string& name, const std::string& index) {
  const std::string folder = "src/" + name + "/";
  std::vector<std::string> files = sdk.files(folder);
  files.erase(std::remove_if(files.begin(), files.end(), [](auto& file) { return !is_source(file); }),
              files.end());
  const auto rank = [](const std::string& file) {
    return clkit::starts_with(clkit::file_name_of(file), "main.") ? 0
           : clkit::ends_with(file, ".cl")                        ? 1
           : clkit::ends_with(file, "Makefile")                   ? 3
                                                                  : 2;
  };
  std::stable_sort(files.begin(), files.end(), [&](auto& a, auto& b) { return rank(a) < rank(b); });

  std::string source;
  for (const std::string& file : files) source += text_or_nothing(sdk, file);
  const Heading heading = read_heading(text_or_nothing(sdk, folder + "README.md"));
  // A copy of a sample has its README, and so its level, too.
  const bool is_listed = clkit::contains(index, "(../" + folder + "README.md)");
  return {{"name", name},
          {"summary", heading.summary},
          {"level", is_listed ? heading.level : 0},
          {"paper", heading.paper},
          {"readme", sdk.has(folder + "README.md")},
          {"picture", sdk.has(folder + "picture.png")},
          {"program", makes_program(text_or_nothing(sdk, folder + "Makefile"))},
          {"live", clkit::contains(source, "clkit::Viewer")},
          {"excerpt", kernel_excerpt(sdk, files)},
          {"files", files},
          {"bytes", source.size()}};
}

std::vector<std::string> project_names(const Tree& sdk) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(sdk.folder() + "/src")) {
    const std::string name = entry.path().filename();
    std::error_code failure;
    if (name[0] != '.' && entry.is_directory(failure)) names.push_back(name);
  }
  return names;
}

bool is_markdown(const std::string& path) { return clkit::ends_with(path, ".md"); }

bool is_text(const std::string& path) { return is_markdown(path) || is_source(path) || path == "LICENSE"; }

// Each folder's pages follow its README, in the order of the table of contents that ends it.
json reading_order(const Tree& sdk) {
  std::vector<std::tuple<std::string, size_t, std::string>> pages = {{"", 0, "README.md"}};
  for (const std::string& path : sdk.files("docs")) {
    if (!is_markdown(path)) continue;
    const std::string folder = clkit::folder_of(path) == "docs/" ? "" : clkit::folder_of(path);
    const std::string index = folder + "README.md", link = "](" + path.substr(folder.size()) + ")";
    pages.emplace_back(folder, path == index ? 0 : text_or_nothing(sdk, index).rfind(link), path);
  }
  std::sort(pages.begin(), pages.end());

  json list = json::array();
  for (const auto& [folder, position, path] : pages) {
    list.push_back({{"path", path}, {"title", read_heading(text_or_nothing(sdk, path)).title}});
  }
  return list;
}

}  // namespace

std::vector<std::string> shown_files(const Tree& sdk) {
  std::vector<std::string> folders = {"docs", "shared", "bench", "tools", "tests"};
  for (const std::string& name : project_names(sdk)) folders.push_back("src/" + name);

  std::vector<std::string> paths = {"README.md", "LICENSE", "Makefile", "common.mk"};
  for (const std::string& folder : folders) {
    for (const std::string& path : sdk.files(folder)) {
      if (is_text(path) || is_picture(path)) paths.push_back(path);
    }
  }
  return paths;
}

json catalogue(const Tree& sdk) {
  const std::string index = text_or_nothing(sdk, "docs/samples.md");
  json samples = json::array();
  for (const std::string& name : project_names(sdk)) samples.push_back(describe_sample(sdk, name, index));
  // Simplest first: by level, and within a level by the length of the source.
  std::sort(samples.begin(), samples.end(), [](const json& a, const json& b) {
    return std::tie(a["level"], a["bytes"], a["name"]) < std::tie(b["level"], b["bytes"], b["name"]);
  });
  return {{"samples", samples}, {"documents", reading_order(sdk)}, {"files", shown_files(sdk)}};
}

json documents(const Tree& sdk, const std::string& start) {
  json pages = json::object();
  for (const std::string& path : shown_files(sdk)) {
    if (is_markdown(path) && clkit::starts_with(path, start))
      pages[path] = as_html(text_or_nothing(sdk, path));
  }
  return pages;
}

std::string page_text(const Tree& sdk, const std::string& path) {
  if (!is_text(path)) throw Refusal(404, "That is neither a document nor source code.");
  const std::string text = clkit::plain_text(sdk.read(path, limits::text_file_bytes));
  return is_markdown(path) ? as_html(text) : text;
}

std::string as_text(const json& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }
