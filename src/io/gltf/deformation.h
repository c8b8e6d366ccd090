// A primitive's morph targets, and the joints that pull its vertices.
#pragma once

#include "io/gltf/attributes.h"

namespace twinlight::gltf {

/// Fills the run's targets and pulls. A target that the deformer never weighs is left empty.
void read_deformation(const Document& document, const Attributes& attributes, Json primitive,
                      const Deformer& deformer, VertexRun& run);

}  // namespace twinlight::gltf
