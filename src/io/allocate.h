// Large arrays that are about to be filled.
#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <vector>

namespace twinlight {

/// Reserves, and asks the system for all the pages at once. That is cheaper than a fault for each.
template <class T>
void reserve_pages(std::vector<T>& array, std::size_t count) {
  array.reserve(count);
#ifdef MADV_POPULATE_WRITE
  constexpr std::size_t kPage = 4096, kWorthACall = 64 * kPage;
  if (count * sizeof(T) < kWorthACall) return;
  char* bytes = reinterpret_cast<char*>(array.data());
  const std::size_t to_next_page = -reinterpret_cast<std::uintptr_t>(bytes) % kPage;
  const std::size_t size = (count * sizeof(T) - to_next_page) / kPage * kPage;
  // Both are hints, and may fail.
  madvise(bytes + to_next_page, size, MADV_HUGEPAGE);
  madvise(bytes + to_next_page, size, MADV_POPULATE_WRITE);
#endif
}

}  // namespace twinlight
