// NumPy's .npz files, which are zip archives of .npy files.
#pragma once

#include <clkit/io/byte_stream.hpp>

namespace clkit::detail {

/// The .npy file of the array with this name, or of the only array if the name is "".
ByteSource find_in_npz(const std::string& path, const std::string& name);

/// What stands before and after the values in an archive of one array, whose .npy file has this header.
std::pair<std::string, std::string> npz_around(const std::string& header, const void* values, size_t bytes);

}  // namespace clkit::detail
