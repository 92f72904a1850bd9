#pragma once

#include "layout.hpp"

/// Rows of name,x,y,width,height.
std::string as_csv(const Job& job, const Layout& layout);
/// A drawing, with the start of the strip at the bottom.
std::string as_svg(const Job& job, const Layout& layout);

/// "layout.svg" for "layout.csv".
std::string drawing_beside(const std::string& path);
