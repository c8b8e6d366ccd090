// Reading the pieces of a file on all cores.
#pragma once

#include <tbb/parallel_for.h>

#include <vector>

#include "core/error.h"

namespace twinlight {

/// Calls read(number). Of several faults, it throws the first in the file.
void for_each_piece(size_t count, auto read) {
  std::vector<std::exception_ptr> faults(count);
  tbb::parallel_for(size_t(0), count, [&](size_t i) {
    try {
      read(i);
    } catch (const FileError&) {
      faults[i] = std::current_exception();
    }
  });
  for (const std::exception_ptr& fault : faults)
    if (fault) std::rethrow_exception(fault);
}

/// Frees the part.
template <class T>
void move_to_end(std::vector<T>& part, std::vector<T>& whole) {
  whole.insert(whole.end(), part.begin(), part.end());
  part = std::vector<T>();
}

}  // namespace twinlight
