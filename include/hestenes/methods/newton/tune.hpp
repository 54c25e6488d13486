#pragma once
#include <cstdio>
#include <cstdlib>
#ifdef HESTENES_TUNING
#define TUNE(name, value)                                                                 \
  ([] {                                                                                   \
    static const double v = std::getenv(#name) ? std::atof(std::getenv(#name)) : (value); \
    return v;                                                                             \
  }())
#define TRACE(...)                                    \
  do {                                                \
    if (TUNE(trace, 0) > 0) std::printf(__VA_ARGS__); \
  } while (0)
#else
#define TUNE(name, value) (double(value))
#define TRACE(...) \
  do {             \
  } while (0)
#endif
