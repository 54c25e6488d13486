// error: a set needs .void project
#include "hestenes/problem/builder.hpp"

struct Shape {};

int main() {
  return hestenes::minimize<1>([](const auto& x) { return x[0]; }).within(Shape{}).rows();
}
