// The former name of this header.
#pragma once

#include <clkit/tuning/tuning.hpp>
