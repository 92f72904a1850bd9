// The former name of this header.
#pragma once

#include <clkit/array/view.hpp>
