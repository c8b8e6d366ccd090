// KTX2 with Basis Universal's compression, through Khronos' libktx if the build has found it.
#pragma once

#include "io/files.h"
#include "scene/scene.h"

namespace twinlight {

#ifdef TWINLIGHT_HAS_KTX
inline constexpr bool kReadsKtx2 = true;
#else
inline constexpr bool kReadsKtx2 = false;
#endif

inline constexpr const char* kLacksKtx2 =
    "KTX2 textures need a build with libktx; or convert them to PNG or JPEG";

/// Its largest level. Throws FileError.
Image read_ktx2(ByteSpan bytes);

}  // namespace twinlight
