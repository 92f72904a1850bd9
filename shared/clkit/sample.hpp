// The runtime, with what a self-checking program needs: options, test data, checks, timing and
// .npy files. docs/api.md is the reference.
#pragma once

#include <clkit/base/progress.hpp>
#include <clkit/clkit.hpp>
#include <clkit/io/npy.hpp>
#include <clkit/sample/ladder.hpp>
#include <clkit/sample/peaks.hpp>
#include <clkit/sample/sample.hpp>
