// What the pages show of the SDK, read afresh for each request.
#pragma once

#include "tree.hpp"

#include <nlohmann/json.hpp>

/// {samples: [{name, summary, level, paper, readme, picture, excerpt, files}], documents: [{path, title}]}
nlohmann::json catalogue(const Tree& sdk);

/// A Markdown file as HTML in which any HTML of its own is text; a source file as it is.
std::string page_text(const Tree& sdk, const std::string& path);

/// Bytes that are not UTF-8 become replacement characters.
std::string as_text(const nlohmann::json& value);
