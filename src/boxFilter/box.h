#pragma once

#include <clkit/cl/picture.h>

#define AREA ((2 * RADIUS + 1) * (2 * RADIUS + 1))
#define REACH (RADIUS * CHANNELS)  // the radius in values
