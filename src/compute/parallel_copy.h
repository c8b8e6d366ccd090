// Copying host memory on all cores.
#pragma once

#include <cstddef>

namespace twinlight {

void parallel_copy(void* to, const void* from, std::size_t bytes);

}  // namespace twinlight
