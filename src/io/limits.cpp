#include "io/limits.h"

#include <fmt/core.h>

#include "core/error.h"
#include "scene/scene.h"

namespace twinlight {

void check_count(double count, size_t limit, std::string_view what) {
  if (count > double(limit))
    throw FileError(fmt::format("has {:.15g} {}; the limit is {}", count, what, limit));
}

void check_decoded_bytes(double decoded, double stored, std::string_view what) {
  constexpr double kGibibyte = 1 << 30;
  if (decoded > kDecodedGibibytes * kGibibyte + kDecodedPerStoredByte * stored)
    throw FileError(
        fmt::format("its {} would take {:.1f} GiB; the limit is {} GiB plus {} times the {:.0f} bytes stored",
                    what, decoded / kGibibyte, kDecodedGibibytes, kDecodedPerStoredByte, stored));
}

void check_counts(const Scene& scene) {
  check_count(double(scene.objects.size() + scene.lights.size() + scene.cameras.size()), kMostThings,
              "objects, lights and cameras");
  double parts = 0;
  for (const Object& object : scene.objects) parts += double(scene.meshes[object.mesh].primitives.size());
  check_count(parts, kMostPlacedParts, "primitives, with instances counted");
}

}  // namespace twinlight
