// The memory behind an AlbedoTable.
#pragma once

#include <map>

#include "compute/buffer.h"
#include "shading/albedo_table.h"

namespace twinlight {

class AlbedoTables {
 public:
  /// Fills those that these materials need, unless the last ones needed the same, and tells each solid glass
  /// which is its own.
  AlbedoTable tabulate(Device& device, std::vector<Material>& materials);

 private:
  Buffer<Aligned<Vec2>> entries_;
  std::map<long, u32> of_glass_;
  bool has_sheen_ = false;
};

}  // namespace twinlight
