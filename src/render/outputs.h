// The files that one render writes.
#pragma once

#include <span>
#include <vector>

#include "io/write_picture.h"
#include "render/renderer.h"
#include "render/shot.h"

namespace twinlight {

struct Output {
  std::filesystem::path path;
  std::optional<Pass> pass;  // empty for the camera file
};

Encoding encoding_of(Pass pass);

/// What may stand before the = of an output: the passes, and `camera`.
std::vector<std::string_view> output_names();

/// From FILE or NAME=FILE. Throws UsageError, also if the file's format cannot hold the pass.
Output parse_output(std::string_view text);

/// Whether they have {frame} or {frame:04} in their names. Throws UsageError if only some do.
bool are_numbered(std::span<const Output> outputs);
std::vector<Output> with_frame_number(std::vector<Output> outputs, u32 frame);

/// Finds beforehand what would spoil a finished render. Throws UsageError if a path is that of an input or
/// another output, and FileError if it cannot be written. Touches no file.
void check_output_paths(std::span<const Output> outputs, std::span<const std::filesystem::path> inputs);

/// Warns of each file whose format only shows its pass.
void warn_if_only_for_viewing(std::span<const Output> outputs, const Warn& warn);

PassSet passes_of(std::span<const Output> outputs);

/// Writes all of the outputs from the renderer's last frame, or none.
void write_outputs(std::span<const Output> outputs, Renderer& renderer, const Shot& shot, double depth_scale);

}  // namespace twinlight
