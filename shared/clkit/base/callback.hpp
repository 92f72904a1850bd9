#pragma once

#include <memory>

namespace clkit {

/// Something to run: any lambda with these parameters. It is std::function<Result(Parameters...)> without
/// that header, which would add a sixth to the time that a sample takes to compile.
template <class Result, class... Parameters>
class Callback {
 public:
  Callback() = default;
  template <class Function, class = decltype(std::declval<Function&>()(std::declval<Parameters>()...))>
  Callback(Function function)
      : function_(new Function(std::move(function)),
                  [](void* stored) { delete static_cast<Function*>(stored); }),
        call_([](void* stored, Parameters... arguments) {
          return static_cast<Result>((*static_cast<Function*>(stored))(arguments...));
        }) {}

  explicit operator bool() const { return call_ != nullptr; }
  Result operator()(Parameters... arguments) const { return call_(function_.get(), arguments...); }

 private:
  std::shared_ptr<void> function_;
  Result (*call_)(void*, Parameters...) = nullptr;
};

using Action = Callback<void>;

}  // namespace clkit
