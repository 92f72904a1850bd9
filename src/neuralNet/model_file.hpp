// A model as the bytes of a file. README.md describes the format.
#pragma once

#include "model.hpp"

std::string encode(const Model& model);
/// Throws InputError, naming `path`, for a file that is damaged, of another kind, or of a later version.
Model decode(const std::string& bytes, const std::string& path);
