// The passes that take one sample at each pixel's centre, by one ray through it.
#pragma once

#include "trace/wave.h"

namespace twinlight {

/// Holds no more than `pixels_in_flight` ids at once, or one row of them.
void trace_center_passes(Device& device, const PathContext& context, int view_count, u32 pixels_in_flight);

}  // namespace twinlight
