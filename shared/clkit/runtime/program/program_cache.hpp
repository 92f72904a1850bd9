// Compiled programs, kept between runs for drivers that do not keep them. Each is one file that
// appears whole or not at all, so processes need no lock.
#pragma once

#include <clkit/runtime/program/saved_program.hpp>

#include <optional>

namespace clkit::detail {

/// CLKIT_CACHE, or else whether the driver lacks a cache of its own.
bool uses_program_cache(const Device& device);

/// Changes whenever the device, the driver, the options or the expanded source do.
std::string cache_key(const ProgramNotes& notes, const std::string& source);

/// An entry that is missing or damaged is simply not found.
std::optional<SavedProgram> find_in_cache(const std::string& key);

/// Gives a notice if the entry cannot be written. Drops the oldest ones when the cache is full.
void store_in_cache(const SavedProgram& program);

}  // namespace clkit::detail
