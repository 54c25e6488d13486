// error: the second argument schedules the step
#include "hestenes/dual/optimistic_ascent.hpp"
#include "hestenes/schedule/grow_on_stall.hpp"

int main() { const hestenes::OptimisticAscent updater({.step = 0.1}, hestenes::GrowOnStall()); }
