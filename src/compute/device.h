// The device that this file's includer is being compiled for. Kernel sources are compiled once for each
// backend, and see only that backend's executor.
#pragma once

#include <string>
#include <utility>
#include <vector>

#ifdef __CUDACC__
#include "compute/cuda/executor.cuh"
#else
#include "compute/cpu/executor.h"
#endif

namespace twinlight {

/// An executor that keeps account of its memory and of the time that its stages take.
class Device : public Executor {
 public:
  using Executor::Executor;

  /// For Buffer.
  void* allocate(size_t bytes) {
    void* memory = allocate_bytes(bytes);
    peak_bytes_ = max_of(peak_bytes_, bytes_ += bytes);
    return memory;
  }
  void release(void* memory, size_t bytes) noexcept {
    release_bytes(memory);
    bytes_ -= bytes;
  }
  size_t peak_bytes() const { return peak_bytes_; }

  template <class T>
  void copy(T* to, const T* from, size_t count) const {
    copy_bytes(to, from, count * sizeof(T));
  }
  /// Waits for the work so far.
  template <class T>
  T read(const T* value) const {
    T result;
    copy(&result, value, 1);
    return result;
  }

  /// Marks cost a GPU a few microseconds each, so they are off until someone wants the times.
  void time_stages(bool enabled) {
    timing_ = enabled;
    marks_.clear();
  }
  bool times_stages() const { return timing_; }
  /// The work from here to the next mark belongs to this stage. `name` is a literal.
  void begin_stage(const char* name) {
    if (timing_) marks_.emplace_back(name, now());
  }
  /// Ends the last stage, and returns the milliseconds of each, in order of first appearance.
  std::vector<std::pair<std::string, double>> end_stages();

 private:
  size_t bytes_ = 0, peak_bytes_ = 0;
  bool timing_ = false;
  std::vector<std::pair<const char*, Moment>> marks_;
};

inline std::vector<std::pair<std::string, double>> Device::end_stages() {
  begin_stage("");
  std::vector<std::pair<std::string, double>> stages;
  for (size_t i = 0; i + 1 < marks_.size(); ++i) {
    size_t stage = 0;
    while (stage < stages.size() && stages[stage].first != marks_[i].first) ++stage;
    if (stage == stages.size()) stages.emplace_back(marks_[i].first, 0);
    stages[stage].second += milliseconds_between(marks_[i].second, marks_[i + 1].second);
  }
  marks_.clear();
  return stages;
}

}  // namespace twinlight
