// A loan that comes back may still be in use by work that its borrower has queued. It is reused only behind
// that work: for free if it was in the stream of the next call, and otherwise after waiting for the whole
// GPU.
#include <dlfcn.h>
#include <unistd.h>

#include <mutex>
#include <set>
#include <vector>

#include "compute/cuda/memory_pool.cuh"
#include "compute/lender.h"

namespace twinlight {
namespace {

// The runtime would name the first GPU for a thread that has none, and going back to that would start it.
bool has_current_gpu() {
  static const auto get_context =
      reinterpret_cast<int (*)(void**)>(dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuCtxGetCurrent"));
  void* context = nullptr;
  return get_context(&context) == 0 && context;
}

// Frameworks take the thread's current GPU for their own.
class OnGpu {
 public:
  explicit OnGpu(int index) : index_(index), before_(index) {
    if (has_current_gpu()) cudaGetDevice(&before_);
    cudaSetDevice(index);
  }
  OnGpu(const OnGpu&) = delete;
  ~OnGpu() {
    if (before_ != index_) cudaSetDevice(before_);
  }

 private:
  int index_, before_;
};

cudaStream_t as_stream(void* stream) { return stream ? static_cast<cudaStream_t>(stream) : cudaStreamLegacy; }

// What a lender shares with its loans.
struct Ledger {
  explicit Ledger(int gpu) : index(gpu), pool(make_memory_pool(gpu)) {}
  Ledger(const Ledger&) = delete;
  ~Ledger() {
    if (!pool) return;
    const OnGpu current(index);
    pool.reset();
  }

  const int index;
  const pid_t process = getpid();
  MemoryPool pool;
  std::mutex mutex;
  std::vector<void*> returned;
  std::set<cudaStream_t> their_streams;
  bool is_open = true;

  void free_returned() {
    const OnGpu current(index);
    cudaDeviceSynchronize();
    for (void* memory : std::exchange(returned, {})) cudaFree(memory);
    cudaMemPoolTrimTo(pool.get(), 0);
  }
};

class GpuLoan final : public Loan {
 public:
  GpuLoan(std::shared_ptr<Ledger> ledger, std::shared_ptr<Event> filled, size_t bytes, cudaStream_t stream)
      : ledger_(std::move(ledger)), filled_(std::move(filled)) {
    if (bytes > 0) check(cudaMallocFromPoolAsync(&memory_, bytes, ledger_->pool.get(), stream));
  }
  GpuLoan(const GpuLoan&) = delete;

  ~GpuLoan() override {
    if (ledger_->process != getpid()) {  // a forked process cannot call CUDA
      std::ignore = ledger_->pool.release();
      std::ignore = filled_->release();
      return;
    }
    if (!memory_) return;
    const std::scoped_lock lock(ledger_->mutex);
    ledger_->returned.push_back(memory_);
    ledger_->their_streams.merge(streams_);
    if (!ledger_->is_open) ledger_->free_returned();
  }

  void* data() const override { return memory_; }

  void share_with(void* stream) override {
    const OnGpu current(usable_gpu());
    check(cudaStreamWaitEvent(as_stream(stream), filled_->get()));
    const std::scoped_lock lock(ledger_->mutex);
    streams_.insert(as_stream(stream));
  }

  void copy_to_host(void* to, size_t offset, size_t bytes) const override {
    const OnGpu current(usable_gpu());
    check(cudaEventSynchronize(filled_->get()));
    check(cudaMemcpy(to, static_cast<const u8*>(memory_) + offset, bytes, cudaMemcpyDeviceToHost));
  }

 private:
  int usable_gpu() const {
    if (ledger_->process != getpid()) throw DeviceError(kCudaAfterFork);
    return ledger_->index;
  }

  std::shared_ptr<Ledger> ledger_;
  std::shared_ptr<Event> filled_;
  void* memory_ = nullptr;
  std::set<cudaStream_t> streams_;
};

class GpuLender final : public Lender {
 public:
  explicit GpuLender(int index) : ledger_(std::make_shared<Ledger>(index)) {}
  GpuLender(const GpuLender&) = delete;

  ~GpuLender() override {
    const std::scoped_lock lock(ledger_->mutex);
    ledger_->is_open = false;
    ledger_->free_returned();
  }

  void begin_call(void* renderer_stream, void* caller_stream) override {
    own_ = as_stream(renderer_stream);
    caller_ = as_stream(caller_stream);
    auto current = std::make_unique<OnGpu>(ledger_->index);
    const std::scoped_lock lock(ledger_->mutex);
    if (!ended_ || ended_.use_count() > 1)
      ended_ = std::make_shared<Event>(make_event(cudaEventDisableTiming));
    check(cudaEventRecord(ended_->get(), caller_));
    check(cudaStreamWaitEvent(own_, ended_->get()));
    ledger_->their_streams.erase(caller_);
    if (!std::exchange(ledger_->their_streams, {}).empty()) check(cudaDeviceSynchronize());
    for (void* memory : std::exchange(ledger_->returned, {})) check(cudaFreeAsync(memory, own_));
    current_ = std::move(current);
  }

  std::shared_ptr<Loan> lend(size_t bytes) override {
    return std::make_shared<GpuLoan>(ledger_, ended_, bytes, own_);
  }

  // These fail only in a broken context, which every later call reports.
  void end_call() noexcept override {
    cudaEventRecord(ended_->get(), own_);
    cudaStreamWaitEvent(caller_, ended_->get());
    current_.reset();
  }

  void when_idle(const std::function<void()>& work) override {
    const OnGpu current(ledger_->index);
    cudaDeviceSynchronize();
    work();
  }

 private:
  std::shared_ptr<Ledger> ledger_;
  std::shared_ptr<Event> ended_;
  cudaStream_t own_ = nullptr, caller_ = nullptr;
  std::unique_ptr<OnGpu> current_;
};

}  // namespace

std::unique_ptr<Lender> make_gpu_lender(int index) {
  const OnGpu current(index);
  return std::make_unique<GpuLender>(index);
}

}  // namespace twinlight
