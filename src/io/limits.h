// How much an input may ask for. docs/formats.md has the table; scene/validate.h has what kernels depend on.
#pragma once

#include <cstddef>
#include <string_view>

namespace twinlight {

struct Scene;

inline constexpr size_t kMostNodes = 1 << 24;
/// Objects, lights and cameras, with instances counted.
inline constexpr size_t kMostThings = 1 << 24;
/// Primitives, with instances counted.
inline constexpr size_t kMostPlacedParts = 1 << 26;
inline constexpr size_t kMostConcaveCorners = 4096;
inline constexpr size_t kLongestName = 1024;

/// Of JSON, XML and FBX, and of the nodes that assimp builds by recursion.
inline constexpr size_t kDeepestNesting = 1024;
/// The nodes of assimp take over a kilobyte each.
inline constexpr size_t kMostAssimpNodes = 1 << 20;

inline constexpr size_t kDeepestTables = 64, kDeepestSceneFiles = 32, kMostSceneFiles = 4096;
/// Each is a line of a scene file, and megabytes of texels.
inline constexpr size_t kMostNoises = 4096;

/// What a few bytes may decode to, and what each further byte adds to that.
inline constexpr size_t kDecodedGibibytes = 4, kDecodedPerStoredByte = 256;

// Counts are doubles, so that products of a file's numbers cannot overflow. All throw FileError.

/// `what` is a plural.
void check_count(double count, size_t limit, std::string_view what);

/// Comes before the decoding. `stored` counts each file once, however often it is named.
void check_decoded_bytes(double decoded, double stored, std::string_view what);

/// Of what has been read, before validate() and all else that walks each placed primitive.
void check_counts(const Scene& scene);

}  // namespace twinlight
