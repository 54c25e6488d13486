// error: schedule needs .double operator
#include "hestenes/primal/adam.hpp"

int main() { const hestenes::Adam optimizer({.step = 0.1}, 0.5); }
