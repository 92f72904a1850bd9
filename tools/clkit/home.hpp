#pragma once

#include <string>

/// The folder of the SDK that this command belongs to: it holds common.mk, src/ and docs/.
std::string sdk_home();
