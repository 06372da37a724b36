// A vendor's library, opened at run time so that the program also starts where it is absent.
#pragma once

#include <dlfcn.h>

#include <optional>

namespace fvmg {

// It stays loaded, as such libraries start threads of their own.
class SharedLibrary {
 public:
  explicit SharedLibrary(const char* file) : handle_(dlopen(file, RTLD_NOW)) {}

  explicit operator bool() const { return handle_ != nullptr; }

  // Calls a C function that returns an int, if it is there. Each argument must have its parameter's type.
  template <class... Arguments>
  std::optional<int> call(const char* name, Arguments... arguments) const {
    void* const function = handle_ != nullptr ? dlsym(handle_, name) : nullptr;
    if (function == nullptr) return std::nullopt;
    return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
  }

 private:
  void* handle_;
};

}  // namespace fvmg
