#include "dataset/worker/workshop.h"

#include <fmt/core.h>

#include <deque>
#include <future>

#include "core/stopwatch.h"
#include "dataset/recipe/file_names.h"
#include "dataset/recipe/transforms.h"
#include "dataset/recipe/views.h"
#include "io/mesh/write_ply.h"
#include "render/shot.h"
#include "scene/inspect.h"

namespace twinlight::dataset {
namespace {

void add_mesh(const Scene& scene, Package& package) {
  MemoryFile mesh(kMeshName);
  write_ply(mesh, scene, kToDatasetWorld);
  package.add(0, kMeshName, mesh.bytes());
}

// A rasterized view is too little to fill a large GPU. Each easel keeps its scene, so each needs room.
size_t easels_for(const Recipe& recipe, const DeviceInfo& device) {
  constexpr u64 kBytesOfEach = u64(16) << 30, kMost = 3;
  if (device.kind == DeviceKind::cpu || recipe.settings.request.mode != Mode::raster) return 1;
  return clamp_to<u64>(device.memory_bytes / kBytesOfEach, 1, kMost);
}

}  // namespace

Workshop::Workshop(const Recipe& recipe, const DeviceInfo& device, int threads)
    : recipe_(recipe),
      layout_(recipe, device.kind),
      blocks_(assets_at_once(threads), layout_.bytes()),
      easels_(easels_for(recipe, device), recipe, device, threads) {}

Workshop::Easel::Easel(const Recipe& recipe, const DeviceInfo& device, int threads)
    : environment(shared_environment(recipe)), renderer(device, threads) {}

void Workshop::make(const Order& order, const Signal& signal, Notice& notice) {
  const Warn warn = [&](const std::string& message) {
    if (recipe_.settings.strict) throw FileError(message);
    notice.warnings.push_back(message);
  };
  const Stopwatch loading;
  notice.source = Source::of(order.input);
  auto [scene, staging] = stage_asset(order.input, order.name, recipe_, warn);
  Package package(order.draft, recipe_.assets_per_tar > 0 ? order.name : "");
  if (recipe_.has_mesh()) {
    if (count_elements(*scene, Topology::triangles) == 0)
      warn(fmt::format("{}: it has no triangles, so {} is empty", order.input.string(), kMeshName));
    add_mesh(*scene, package);
  }
  const std::vector<DatasetView> views = views_of(recipe_, order.name);
  notice.seconds.loading = loading.milliseconds() / 1000;

  ViewWriter writer(recipe_, layout_, views, package, recipe_.has_mesh());
  notice.seconds.rendering = render(std::move(scene), views, writer, signal);
  notice.seconds.writing = writer.seconds();
  if (writer.empty_views() == views.size())
    throw FileError(order.input.string() + ": renders empty: no view shows anything");
  if (writer.empty_views() > 0)
    warn(fmt::format("{}: {} of its {} views are empty", order.input.string(), writer.empty_views(),
                     views.size()));
  size_t place = writer.end_place();
  for (const auto& [name, text] : transforms_files(recipe_, views, staging))
    package.add(place++, name, as_bytes(text));
  package.close();
}

// Gives the seconds for which it kept the device busy. The pictures are written when it returns.
double Workshop::render(std::shared_ptr<Scene> scene, std::span<const DatasetView> views, ViewWriter& writer,
                        const Signal& signal) {
  FrameRequest request = recipe_.settings.request;
  request.passes = layout_.passes();
  request.samples = recipe_.settings.samples.value_or(default_samples(request.mode, *scene));
  std::deque<std::future<void>> writes;

  signal(Notice::Kind::waiting, 0);
  std::shared_ptr<Easel> easel = easels_.take();
  signal(Notice::Kind::working, 0);
  const Stopwatch clock;
  double waited_ms = 0;
  easel->show(std::move(scene));
  for (u32 first = 0; first < views.size(); first += layout_.most_views()) {
    const u32 count = min_of(layout_.most_views(), u32(views.size()) - first);
    std::vector<Camera> cameras;
    for (const DatasetView& view : views.subspan(first, count)) cameras.push_back(camera_of(view, recipe_));
    easel->renderer.render(cameras, request, [&](double share) {
      signal(Notice::Kind::working, (first + share * count) / double(views.size()));
      return true;
    });

    const Stopwatch waiting;
    std::shared_ptr<Bytes> block = blocks_.take();
    for (; writes.size() > blocks_.count(); writes.pop_front()) writes.front().get();
    waited_ms += waiting.milliseconds();
    layout_.download(easel->renderer, block->data());
    // The future keeps the function, which must let go of the block by itself.
    writes.push_back(
        std::async(std::launch::async, [&writer, first, count, block = std::move(block)]() mutable {
          writer.write(std::exchange(block, {})->data(), first, count);
        }));
  }
  const double busy_ms = clock.milliseconds() - waited_ms;
  easel.reset();
  for (std::future<void>& write : writes) write.get();
  return busy_ms / 1000 / double(easels_.count());
}

// An environment that all assets share passes from each to the next, and the device keeps what it made of it.
void Workshop::Easel::show(std::shared_ptr<Scene> scene) {
  const bool has_own = scene->environment.has_value();
  if (!has_own) scene->environment = std::move(shown ? shown->environment : environment);
  try {
    if (shown)
      renderer.update(scene, {.shapes = true, .materials = true, .textures = true, .environment = has_own});
    else
      renderer.load(scene);
  } catch (...) {
    if (!has_own) environment = std::move(scene->environment);
    shown.reset();
    throw;
  }
  shown = std::move(scene);
}

}  // namespace twinlight::dataset
