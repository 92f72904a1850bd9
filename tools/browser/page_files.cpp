#include "page_files.hpp"

#include "catalogue.hpp"
#include "limits.hpp"

#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>

#include <filesystem>

std::map<std::string, std::string> page_files(const Tree& sdk) {
  // site.js holds the static site's data, and is empty where a server answers instead.
  const std::string highlighter = "/usr/share/javascript/highlight.js/highlight.min.js";
  std::map<std::string, std::string> files = {
      {"site.js", ""}, {"highlight.js", clkit::is_file(highlighter) ? clkit::read_file(highlighter) : ""}};
  for (const std::string& path : sdk.files("tools/browser/page")) {
    files[clkit::file_name_of(path)] = sdk.read(path, limits::text_file_bytes);
  }
  return files;
}

void write_site(const Tree& sdk, const std::string& folder) {
  const auto write = [&](const std::string& path, const std::string& bytes) {
    clkit::make_folder(clkit::folder_of(folder + "/" + path));
    clkit::write_file(folder + "/" + path, bytes);
  };

  // Only where an earlier site shows that the pictures are ours.
  if (clkit::is_file(folder + "/site.js")) std::filesystem::remove_all(folder + "/files");

  nlohmann::json texts = nlohmann::json::object();
  for (const std::string& path : shown_files(sdk)) {
    try {
      if (is_picture(path)) {
        write("files/" + path, sdk.read(path, limits::site_picture_bytes));
      } else {
        texts[path] = page_text(sdk, path);
      }
    } catch (const Refusal& refusal) {
      if (refusal.status != 404) clkit::notice(refusal.what());
    }
  }

  std::map<std::string, std::string> files = page_files(sdk);
  files["site.js"] =
      "window.staticSite = " + as_text({{"catalogue", catalogue(sdk)}, {"texts", texts}}) + ";\n";
  for (const auto& [name, bytes] : files) write(name, bytes);
}
