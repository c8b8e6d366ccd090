#include <cstring>

#include "compute/host_memory.h"
#include "compute/lender.h"

namespace twinlight {
namespace {

class HostLoan final : public Loan {
 public:
  explicit HostLoan(size_t bytes) : memory_(allocate_on_host(bytes), std::free) {}

  void* data() const override { return memory_.get(); }
  void share_with(void* /*stream*/) override {}
  void copy_to_host(void* to, size_t offset, size_t bytes) const override {
    std::memcpy(to, static_cast<const u8*>(data()) + offset, bytes);
  }

 private:
  std::unique_ptr<void, void (*)(void*)> memory_;
};

class HostLender final : public Lender {
 public:
  void begin_call(void* /*renderer_stream*/, void* /*caller_stream*/) override {}
  std::shared_ptr<Loan> lend(size_t bytes) override { return std::make_shared<HostLoan>(bytes); }
  void end_call() noexcept override {}
  void when_idle(const std::function<void()>& work) override { work(); }
};

}  // namespace

std::unique_ptr<Lender> make_host_lender() { return std::make_unique<HostLender>(); }

}  // namespace twinlight
