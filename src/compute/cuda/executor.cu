#include "compute/cuda/executor.cuh"

#include "compute/cuda/staging.cuh"

namespace twinlight {
namespace {

cudaPointerAttributes attributes_of(const void* memory) {
  cudaPointerAttributes attributes;
  check(cudaPointerGetAttributes(&attributes, memory));
  return attributes;
}

bool is_on_host(const void* memory) { return attributes_of(memory).type == cudaMemoryTypeUnregistered; }

}  // namespace

Executor::Executor(int index, int /*threads*/) : index_(index) {
  make_current();
  check(cudaDeviceGetAttribute(&processor_count_, cudaDevAttrMultiProcessorCount, index));
  stream_ = make_stream();
  side_stream_ = make_stream();
  handover_ = make_event(cudaEventDisableTiming);
  staging_ = std::make_unique<Staging>();
  pool_ = make_memory_pool(index);
}

Executor::~Executor() = default;

void* Executor::allocate_bytes(size_t bytes) const {
  void* memory = nullptr;
  check(cudaMallocFromPoolAsync(&memory, bytes, pool_.get(), stream()));
  return memory;
}

bool Executor::holds(const void* memory) const {
  const cudaPointerAttributes attributes = attributes_of(memory);
  return attributes.type == cudaMemoryTypeDevice && attributes.device == index_;
}

// CUDA finishes with pageable host memory before it returns, whichever way the copy goes.
void Executor::copy_bytes(void* to, const void* from, size_t bytes) const {
  const bool is_large = bytes >= Staging::kWorthwhileBytes;
  if (is_large && is_on_host(from))
    staging_->upload(static_cast<u8*>(to), static_cast<const u8*>(from), bytes, stream());
  else if (is_large && is_on_host(to))
    staging_->download(static_cast<u8*>(to), static_cast<const u8*>(from), bytes, stream());
  else if (bytes > 0)
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()));
}

void Executor::fill_bytes(void* to, int value, size_t bytes) const {
  if (bytes > 0) check(cudaMemsetAsync(to, value, bytes, stream()));
}

void Executor::overlap(const std::function<void()>& first, const std::function<void()>& second) {
  const auto hand_over = [&](const Stream& from, const Stream& to) {
    check(cudaEventRecord(handover_.get(), from.get()));
    check(cudaStreamWaitEvent(to.get(), handover_.get()));
  };
  try {
    hand_over(stream_, side_stream_);
    stream_.swap(side_stream_);
    first();
    stream_.swap(side_stream_);
    second();
    hand_over(side_stream_, stream_);
  } catch (...) {
    cudaDeviceSynchronize();  // the caller is about to free what the other stream may still use
    throw;
  }
}

Executor::Moment Executor::now() const {
  Event event = make_event();
  check(cudaEventRecord(event.get(), stream()));
  return event;
}

double Executor::milliseconds_between(const Moment& start, const Moment& stop) {
  float milliseconds = 0;
  check(cudaEventSynchronize(stop.get()));
  check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()));
  return milliseconds;
}

}  // namespace twinlight
