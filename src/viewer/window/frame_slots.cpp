#include "viewer/window/frame_slots.h"

#include <utility>

#include "viewer/window/gpu/sensors.h"

namespace twinlight::viewer {
namespace {

constexpr double kSensorMs = 500;

// Another context can wait only for one that has been sent off.
GLsync flushed_fence() {
  GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  glFlush();
  return fence;
}

}  // namespace

bool FrameSlots::advance() {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(has_new_, false)) return false;
  shown_->last_use = flushed_fence();
  std::swap(shown_, waiting_);
  glWaitSync(shown_->last_use, 0, GL_TIMEOUT_IGNORED);
  glDeleteSync(shown_->last_use);
  return true;
}

void FrameSlots::attach() { glfwMakeContextCurrent(context_.get()); }

void FrameSlots::detach() {
  for (Slot& slot : slots_) slot.shared.reset();
  glfwMakeContextCurrent(nullptr);
}

void* FrameSlots::begin(const DeviceInfo& device, size_t bytes) {
  const Stopwatch clock;
  Slot& slot = *drawn_;
  if (GLsync fence = std::exchange(slot.last_use, nullptr)) {
    glClientWaitSync(fence, 0, GL_TIMEOUT_IGNORED);
    glDeleteSync(fence);
  }
  const bool can_share = !why_copied_.contains(device.id());
  if (slot.shared && (!can_share || slot.shared->gpu() != device.index || bytes > slot.capacity))
    slot.shared.reset();
  if (!slot.buffer) glGenBuffers(1, &slot.buffer);
  glBindBuffer(GL_TEXTURE_BUFFER, slot.buffer);
  if (bytes > slot.capacity) {
    slot.capacity = 0;
    glBufferData(GL_TEXTURE_BUFFER, GLsizeiptr(bytes), nullptr, GL_DYNAMIC_DRAW);
    if (glGetError() == GL_OUT_OF_MEMORY) throw DeviceError("the display is out of memory");
    slot.capacity = bytes;
  }
  void* memory = nullptr;
  try {
    if (can_share && !slot.shared) slot.shared.emplace(slot.buffer, device.index);
    if (can_share) memory = slot.shared->map();
  } catch (const DeviceError& error) {
    why_copied_[device.id()] = error.what();
    slot.shared.reset();
  }
  begin_ms_ = clock.milliseconds();
  return memory;
}

void FrameSlots::discard() {
  if (drawn_->shared) drawn_->shared->unmap();
}

void FrameSlots::publish(Frame frame, const std::function<Pixels()>& download) {
  const Stopwatch clock;
  if (drawn_->shared) {
    drawn_->shared->unmap();
  } else {
    const Pixels pixels = download();
    glBufferSubData(GL_TEXTURE_BUFFER, 0, GLsizeiptr(pixels.byte_count()), pixels.data);
    frame.why_copied = why_copied_.at(frame.device.id());
  }
  drawn_->last_use = flushed_fence();
  frame.handover_milliseconds = begin_ms_ + clock.milliseconds();
  const DeviceInfo device = frame.device;
  drawn_->sensors = device.kind == DeviceKind::cuda ? sensors_ : "";
  drawn_->frame = std::move(frame);
  {
    const std::scoped_lock lock(mutex_);
    std::swap(drawn_, waiting_);
    has_new_ = true;
  }
  glfwPostEmptyEvent();
  if (device.kind == DeviceKind::cuda && (!since_sensors_ || since_sensors_->milliseconds() > kSensorMs)) {
    sensors_ = read_sensors(device.index);
    since_sensors_.emplace();
  }
}

std::vector<u8> read_back(const FrameSlots::Shown& shown) {
  std::vector<u8> bytes(layout_of(shown.frame.pass, shown.frame.view.size).byte_count());
  glBindBuffer(GL_COPY_READ_BUFFER, shown.buffer);
  glGetBufferSubData(GL_COPY_READ_BUFFER, 0, GLsizeiptr(bytes.size()), bytes.data());
  return bytes;
}

}  // namespace twinlight::viewer
