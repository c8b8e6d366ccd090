// The cameras around an asset.
#pragma once

#include "dataset/recipe/recipe.h"

namespace twinlight::dataset {

/// Renderers have +Y up, and datasets +Z: (x, y, z) becomes (x, -z, y).
inline const DMat4 kToDatasetWorld = {{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}, {0, 0, 0, 1}};

/// Centred, with that field of view across the shorter side, in radians.
Intrinsics lens_of_angle(double angle, Size size);

/// These two make a cube of side 1 just fit the picture, however it is turned.
Intrinsics lens_that_fits(double radius, Size size);
double radius_that_fits(const Intrinsics& lens, Size size);

/// TRELLIS's Hammersley points, of which three quarters lie above. Both shifts are from 0 to 1.
DVec3 trellis_direction(u32 view, u32 count, DVec2 shifts);

std::vector<DatasetView> views_of(const Recipe& recipe, std::string_view asset_name);

/// For the renderer.
Camera camera_of(const DatasetView& view, const Recipe& recipe);

}  // namespace twinlight::dataset
