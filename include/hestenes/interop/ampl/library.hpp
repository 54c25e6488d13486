#pragma once

// The AMPL Solver Library. Its headers define many short macros, so include them after all others.

#include <memory>

#define NO_STDIO1
#define list asl_list  // a global type of the library, and too common a name
#include <getstub.h>
#include <nlp.h>
#undef list
#undef exit
#undef getenv
#undef strtod

namespace hestenes::ampl {

struct FreeLibrary {
  void operator()(ASL* library) const { ASL_free(&library); }
};

/// The library's state for one model.
using Library = std::unique_ptr<ASL, FreeLibrary>;

inline Library make_library() { return Library(ASL_alloc(ASL_read_fg)); }

}  // namespace hestenes::ampl
