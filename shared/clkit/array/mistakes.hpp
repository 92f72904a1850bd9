#pragma once

#include <clkit/array/expression.hpp>

namespace clkit::detail {

/// In a kernel the user's text is a macro, and the compiler's remarks are about the kernel. This compiles
/// the text alone, and throws an Error with the column of its mistake, if it has one. Its value needs this
/// many components, or with 0 it is statements. `output` names the type that it must give, if there is one.
void look_for_mistake(const Device& device, const Expression& expression, unsigned components,
                      const std::string& output = "");

}  // namespace clkit::detail
