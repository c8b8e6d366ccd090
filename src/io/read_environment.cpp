#include "io/read_environment.h"

#include "io/pictures/exr.h"
#include "io/pictures/hdr.h"

namespace twinlight {
namespace {

// Infinity is mostly a sun that overflowed a half float, so it becomes the largest of those.
constexpr float kInfiniteRadiance = 65504;

float usable(float radiance) {
  return radiance == kInfinity ? kInfiniteRadiance : clamp_to(radiance, 0.0f, kMaxRadiance);
}

Environment read_map(const std::filesystem::path& path) {
  return naming_file(path, [&] {
    const std::string ending = ending_of(path);
    if (ending != ".hdr" && ending != ".exr") throw FileError("an environment must be an .hdr or .exr file");
    const StoredPicture picture = (ending == ".hdr" ? read_hdr : read_exr)(read_file(path).span());
    const Pixels& pixels = picture.pixels;
    if (pixels.type != ChannelType::float32) throw FileError("holds integers, not light");
    Environment environment = {pixels.width, pixels.height, {}};
    environment.radiance.reserve(size_t(pixels.width) * pixels.height);
    const std::span<const float> values = pixels.values<float>();
    const size_t step = pixels.channels == 1 ? 0 : 1;
    for (size_t i = 0; i < values.size(); i += pixels.channels)
      environment.radiance.emplace_back(usable(values[i]), usable(values[i + step]),
                                        usable(values[i + 2 * step]));
    return environment;
  });
}

}  // namespace

Environment read_environment(const std::filesystem::path& path, ReadCache* cache) {
  return cached(cache, "environment " + path.string(), {path},
                [&](ReadCache::Files& /*files*/) { return read_map(path); });
}

Environment uniform_environment(Vec3 radiance) {
  return Environment::constant({usable(radiance.x), usable(radiance.y), usable(radiance.z)});
}

}  // namespace twinlight
