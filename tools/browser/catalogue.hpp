// What the pages show of the SDK, read afresh for each request.
#pragma once

#include "tree.hpp"

#include <nlohmann/json.hpp>

/// The documents, sources and pictures that the pages lead to.
std::vector<std::string> shown_files(const Tree& sdk);

/// {samples: [{name, summary, level, paper, readme, picture, program, live, excerpt, files}],
///  documents: [{path, title}], files}
/// The documents are in reading order. A project that docs/samples.md does not list has level 0.
nlohmann::json catalogue(const Tree& sdk);

/// {path: page_text(path)} for the Markdown files whose paths start so.
nlohmann::json documents(const Tree& sdk, const std::string& start);

/// A Markdown file as HTML in which any HTML of its own is text; a source file as it is.
std::string page_text(const Tree& sdk, const std::string& path);

/// Bytes that are not UTF-8 become replacement characters.
std::string as_text(const nlohmann::json& value);
