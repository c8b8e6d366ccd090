#include "dataset/worker/view_writer.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "core/stopwatch.h"
#include "dataset/recipe/file_names.h"
#include "render/outputs.h"

namespace twinlight::dataset {
namespace {

// A GPU needs many views to be busy. A CPU does better if they are still in its caches when they are encoded.
constexpr size_t kGpuBlockBytes = 32 << 20, kCpuBlockBytes = 4 << 20;
constexpr double kWhite = 65535;

Pixels blank(Size size, Pass pass) {
  return {size.width, size.height, format_of(pass).channels, format_of(pass).type};
}

template <class T>
std::span<T> changeable(const Pixels& pixels) {
  return {const_cast<T*>(pixels.values<T>().data()), pixels.values<T>().size()};
}

}  // namespace

BlockLayout::BlockLayout(const Recipe& recipe, DeviceKind device) : size_(recipe.size()) {
  const bool has_coverage = recipe.settings.request.background.kind == BackgroundKind::transparent;
  const auto witness = std::ranges::find_if(recipe.passes, [&](const PassFile& file) {
    return file.pass == Pass::display || file.pass == Pass::color ? has_coverage : file.pass != Pass::albedo;
  });
  if (witness != recipe.passes.end()) witness_ = witness->pass;
  bytes_before_[witness_] = 0;
  for (const PassFile& file : recipe.passes) bytes_before_[file.pass] = 0;
  for (auto& [pass, before] : bytes_before_) {
    before = view_bytes_;
    view_bytes_ += blank(size_, pass).byte_count();
  }
  most_views_ = u32(clamp_to<size_t>(
      (device == DeviceKind::cpu ? kCpuBlockBytes : kGpuBlockBytes) / view_bytes_, 1, recipe.view_count));
}

PassSet BlockLayout::passes() const {
  PassSet passes;
  for (const auto& [pass, before] : bytes_before_) passes.add(pass);
  return passes;
}

void BlockLayout::download(Renderer& renderer, u8* block) const {
  for (const auto& [pass, before] : bytes_before_) renderer.download_all(pass, block + before * most_views_);
}

Pixels BlockLayout::pixels(u8* block, Pass pass, u32 view) const {
  Pixels pixels = blank(size_, pass);
  pixels.data = block + bytes_before_.at(pass) * most_views_ + view * pixels.byte_count();
  return pixels;
}

// The asset is in the middle, so the search starts there.
bool BlockLayout::is_empty(u8* block, u32 view) const {
  const std::span<const u32> words = pixels(block, witness_, view).values<u32>();
  const auto is_blank = [](std::span<const u32> part) { return std::ranges::none_of(part, std::identity()); };
  return is_blank(words.subspan(words.size() / 2)) && is_blank(words.first(words.size() / 2));
}

void ViewWriter::write(u8* block, u32 first_view, u32 count) {
  tbb::parallel_for(0u, count, [&](u32 view) {
    const Stopwatch clock;
    empty_views_ += layout_.is_empty(block, view);
    // While it waits for its strips, it must not take up another picture, which the clock would count twice.
    tbb::this_task_arena::isolate([&] {
      for (size_t i = 0; i < recipe_.passes.size(); ++i)
        write_picture(layout_.pixels(block, recipe_.passes[i].pass, view), first_view + view, i);
    });
    seconds_ += clock.milliseconds() / 1000;
  });
}

void ViewWriter::write_picture(const Pixels& pixels, u32 view, size_t pass_number) {
  const PassFile& file = recipe_.passes[pass_number];
  WriteOptions options = {recipe_.settings.depth_scale};
  if (file.pass == Pass::normal || file.pass == Pass::position)
    for (Vec3& v : changeable<Vec3>(pixels)) v = {v.x, 0 - v.z, v.y};  // kToDatasetWorld, with no -0
  if (const std::optional<DVec2> range = depth_range_of(recipe_, views_[view], file)) {
    for (float& depth : changeable<float>(pixels))
      depth = depth > 0 ? saturate(float((depth - range->x) / (range->y - range->x))) : 1;
    options.depth_scale = kWhite;
  }
  MemoryFile encoded(picture_name(recipe_, view, file));
  encoded.reserve(pixels.byte_count());
  encode_picture(encoded, {encoded.path(), encoding_of(file.pass), pixels}, options);
  package_.add(first_place_ + view * recipe_.passes.size() + pass_number, encoded.path(), encoded.bytes());
}

}  // namespace twinlight::dataset
