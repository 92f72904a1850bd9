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

json describe_sample(const Tree& sdk, const std::string& name) {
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

  size_t bytes = 0;
  for (const std::string& file : files) bytes += text_or_nothing(sdk, file).size();
  const Heading heading = read_heading(text_or_nothing(sdk, folder + "README.md"));
  return {{"name", name},
          {"summary", heading.summary},
          {"level", heading.level},
          {"paper", heading.paper},
          {"readme", sdk.has(folder + "README.md")},
          {"picture", sdk.has(folder + "picture.png")},
          {"excerpt", kernel_excerpt(sdk, files)},
          {"files", files},
          {"bytes", bytes}};
}

}  // namespace

json catalogue(const Tree& sdk) {
  json samples = json::array(), documents = json::array();
  for (const auto& entry : std::filesystem::directory_iterator(sdk.folder() + "/src")) {
    const std::string name = entry.path().filename();
    std::error_code failure;
    if (name[0] != '.' && entry.is_directory(failure)) samples.push_back(describe_sample(sdk, name));
  }
  // Simplest first: by level, and within a level by the length of the source.
  std::sort(samples.begin(), samples.end(), [](const json& a, const json& b) {
    return std::tie(a["level"], a["bytes"], a["name"]) < std::tie(b["level"], b["bytes"], b["name"]);
  });

  for (const std::string& path : sdk.files("docs")) {
    if (!clkit::ends_with(path, ".md")) continue;
    documents.push_back({{"path", path}, {"title", read_heading(text_or_nothing(sdk, path)).title}});
  }
  return {{"samples", samples}, {"documents", documents}};
}

std::string page_text(const Tree& sdk, const std::string& path) {
  const bool is_markdown = clkit::ends_with(path, ".md");
  if (!is_markdown && !is_source(path) && path != "LICENSE")
    throw Refusal(404, "That is neither a document nor source code.");
  std::string text = clkit::plain_text(sdk.read(path, limits::text_file_bytes));
  if (!is_markdown) return text;

  std::string html;
  const auto append = [](const MD_CHAR* part, MD_SIZE size, void* to) {
    static_cast<std::string*>(to)->append(part, size);
  };
  md_html(text.data(), text.size(), append, &html, MD_DIALECT_GITHUB | MD_FLAG_NOHTML, 0);
  return html;
}

std::string as_text(const json& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }
