// assimp trusts a file's counts and recurses without bound, so files are looked over before it gets them.
#pragma once

#include "io/files.h"

namespace twinlight::assimp {

// Both throw FileError. They leave other faults for assimp to find.
void check_collada(ByteSpan bytes);
void check_fbx(ByteSpan bytes);

}  // namespace twinlight::assimp
