#pragma once

#define CLKIT_VERSION "0.1.0"
