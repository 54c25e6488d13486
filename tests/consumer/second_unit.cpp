// A definition in a header that is not inline makes the link fail.
#include <hestenes/hestenes.hpp>
