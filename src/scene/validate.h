// The one place that makes a scene safe for kernels.
#pragma once

#include "core/error.h"
#include "scene/scene.h"

namespace twinlight {

/// The longest side of an image, in texels.
inline constexpr int kMaxPictureSide = 16384;

/// Brighter light is clamped, so that squares and sums of it stay finite.
inline constexpr float kMaxRadiance = 1e15f;

/// Repairs what has one sensible repair, and throws FileError for the rest. Afterwards:
/// - Every index and offset is in range, and every number is finite, except a light's range.
/// - Material factors and lights lie within their ranges.
/// - Every primitive has elements and a material. A material of kNone has become glTF's default, which is
///   named "default" and follows the others.
/// - A mesh has its triangles first, then its lines, then its points, each in their former order. It may have
///   no primitives at all.
/// - An element that had a NaN or infinite vertex keeps its number, but all its corners are one vertex.
/// - There are fewer than 2^32 - 1 elements, with instances counted.
/// - Images have from 1 to kMaxPictureSide texels a side.
/// A texture slot may still name a UV set that a primitive lacks; kernels read (0, 0) there.
void validate(Scene& scene, const Warn& warn = {});

/// The same for one part.
void repair(Material& material, size_t texture_count);
void repair(Light& light);

}  // namespace twinlight
