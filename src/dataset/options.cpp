#include "dataset/options.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/files.h"
#include "render/option_values.h"
#include "render/outputs.h"

namespace twinlight::dataset {
namespace {

using Text = std::string_view;

// In the order of their enumerations.
constexpr Text kLayoutNames[] = {"trellis", "trellis-cond", "nerfstudio", "nerf"};
constexpr Text kPatternNames[] = {"trellis", "spiral", "ring", "random"};

constexpr u32 kMaxShards = 1'000'000, kMaxAssetsPerTar = 1'000'000;
constexpr double kMaxRadius = 1e4;

PassFile parse_pass(Text text) {
  text.remove_prefix(min_of(text.find_first_not_of(' '), text.size()));
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  std::vector<Text> names = output_names();
  names.pop_back();  // the camera
  const std::string ending = ending_of(text);
  const Text name = names[parse_word(text.substr(0, text.size() - ending.size()), names)];
  if (constexpr Text kEndings[] = {".png", ".jpg", ".exr", ".npy"}; !ending.empty())
    parse_word(ending, kEndings);
  return {Pass(std::ranges::find(kPassFormats, name, &PassFormat::name) - kPassFormats.begin()), ending};
}

std::vector<PassFile> parse_passes(Text text) {
  std::vector<PassFile> passes;
  for (size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = min_of(text.find(',', start), text.size());
    passes.push_back(parse_pass(text.substr(start, end - start)));
  }
  std::ranges::sort(passes, {}, &PassFile::pass);
  if (std::ranges::adjacent_find(passes, {}, &PassFile::pass) != passes.end())
    throw UsageError("expected each pass at most once");
  return passes;
}

CameraSource parse_cameras(Text text) {
  if (ending_of(text) == ".json") return std::filesystem::path(text);
  std::vector<Text> words(std::begin(kPatternNames), std::end(kPatternNames));
  words.emplace_back("a .json file");
  return CameraPattern(min_of(parse_word(text, words), std::size(kPatternNames) - 1));
}

Elevations parse_elevations(Text text) {
  const size_t comma = text.find(',');
  const double first = parse_number(text.substr(0, comma), -90, 90);
  const double second = comma == Text::npos ? first : parse_number(text.substr(comma + 1), -90, 90);
  return {min_of(first, second), max_of(first, second)};
}

// N stands for 0, so that job arrays may count from either 0 or 1.
Shard parse_shard(Text text) {
  const size_t slash = text.find('/');
  if (slash == Text::npos) throw UsageError("expected I/N, such as 3/8");
  const u32 count = parse_whole(text.substr(slash + 1), 1, kMaxShards);
  return {parse_whole(text.substr(0, slash), 0, count) % count, count};
}

constexpr BatchOption kBatchOptions[] = {
    {"layout", "trellis|trellis-cond|nerfstudio|nerf",
     "Whose readers the files are for. It sets their defaults. Default: trellis.",
     [](BatchOptions& o, Text t) { o.layout = Layout(parse_word(t, kLayoutNames)); }},
    {"views", "N", "Views of each asset. Default: 150; 24 in trellis-cond.",
     [](BatchOptions& o, Text t) { o.views = parse_whole(t, 1, kMaxViews); }},
    {"passes", "PASS,...",
     "As in color,depth,normal. An ending chooses the format: normal.png. Default: color.",
     [](BatchOptions& o, Text t) { o.passes = parse_passes(t); }},
    {"cameras", "trellis|spiral|ring|random|FILE",
     "Where the views are from; FILE is a transforms.json. Default: trellis in its layouts, else spiral.",
     [](BatchOptions& o, Text t) { o.cameras = parse_cameras(t); }},
    {"radius", "R", "The cameras' distance from the middle. Default: the layout's.",
     [](BatchOptions& o, Text t) { o.radius = parse_positive(t, kMaxRadius); }},
    {"elevation", "LOW[,HIGH]",
     "Degrees above the horizon. Default: -90,90 for spiral and random; 20 for ring.",
     [](BatchOptions& o, Text t) { o.elevations = parse_elevations(t); }},
    {"tar", "N", "Write a WebDataset tar for every N assets, in place of folders.",
     [](BatchOptions& o, Text t) { o.assets_per_tar = parse_whole(t, 1, kMaxAssetsPerTar); }},
    {"shard", "I/N", "Take share I of N. They may count from 0 or from 1.",
     [](BatchOptions& o, Text t) { o.shard = parse_shard(t); }},
    {"contact-sheet", "", "Write index.html, for looking through the results.",
     [](BatchOptions& o, Text t) { o.contact_sheet = parse_switch(t); }},
    {"timeout", "SECONDS", "An asset fails if it makes no progress for this long. Default: 120.",
     [](BatchOptions& o, Text t) { o.timeout_seconds = parse_positive(t); }},
    {"memory-limit", "GB",
     "For all workers; an asset that needs more fails. Default: 80% of the machine's or container's.",
     [](BatchOptions& o, Text t) { o.memory_gigabytes = parse_positive(t); }},
};

}  // namespace

std::span<const BatchOption> batch_options() { return kBatchOptions; }

bool suits_a_batch(std::string_view option_name) {
  constexpr Text kUnsuited[] = {"time-limit",   "camera", "pose", "eye",      "target",
                                "ortho-height", "frames", "fps",  "turntable"};
  return std::ranges::count(kUnsuited, option_name) == 0;
}

std::string_view name_of(Layout layout) { return kLayoutNames[size_t(layout)]; }
std::string_view name_of(CameraPattern pattern) { return kPatternNames[size_t(pattern)]; }

}  // namespace twinlight::dataset
