// Memory of a device that is lent to callers, and may outlive the renderer that fills it.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace twinlight {

/// Streams are cudaStream_t, and mean nothing on a CPU.
class Loan {
 public:
  virtual ~Loan() = default;

  virtual void* data() const = 0;
  /// Later work in this stream finds the contents complete, and may use them until the loan is dropped.
  virtual void share_with(void* stream) = 0;
  /// Waits for the contents.
  virtual void copy_to_host(void* to, std::size_t offset, std::size_t bytes) const = 0;
};

/// Serves one call at a time. Any thread may use or drop a loan.
class Lender {
 public:
  virtual ~Lender() = default;

  /// Work that enters the renderer's stream until end_call() acts as if it were in the caller's.
  virtual void begin_call(void* renderer_stream, void* caller_stream) = 0;
  /// Within a call, whose work fills it.
  virtual std::shared_ptr<Loan> lend(std::size_t bytes) = 0;
  virtual void end_call() noexcept = 0;
  /// Outside a call. The device is the thread's current one meanwhile.
  virtual void when_idle(const std::function<void()>& work) = 0;
};

std::unique_ptr<Lender> make_host_lender();
std::unique_ptr<Lender> make_gpu_lender(int index);

}  // namespace twinlight
