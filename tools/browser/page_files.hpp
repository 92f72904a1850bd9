#pragma once

#include "tree.hpp"

#include <map>

/// The page's HTML, CSS and JavaScript by name, highlight.js included if it is installed.
std::map<std::string, std::string> page_files(const Tree& sdk);

/// Writes the page, with all that it would ask a server for, as a site that opens from disk.
/// It replaces any earlier site there.
void write_site(const Tree& sdk, const std::string& folder);
