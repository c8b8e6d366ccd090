// The CPU's threads, and what becomes of them in a fork.
#pragma once

#include <functional>
#include <memory>

namespace twinlight {

class CpuThreads {
 public:
  /// With 0, it takes all that the process may use.
  explicit CpuThreads(int count);
  ~CpuThreads();

  int count() const { return count_; }
  /// Parallel loops within the work use these threads.
  void run(const std::function<void()>& work) const;

  /// Ends the threads of the whole process, which a forked one would lack while it might have their locks.
  /// Later work starts them again. None may be running. It fails if another thread has ever begun some.
  static bool end_all();

 private:
  struct Arena;
  int count_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace twinlight
