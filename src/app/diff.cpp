#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/commands.h"
#include "app/console.h"
#include "app/results.h"
#include "io/in_parallel.h"
#include "io/write_picture.h"
#include "post/compare.h"
#include "render/outputs.h"

namespace twinlight {
namespace {

// Beside labels, a 16-bit grey picture holds labels too.
void match_labels(Picture& picture, const Picture& other) {
  if (!other.holds_labels || picture.channels != 1 || picture.peak != UINT16_MAX) return;
  for (double& value : picture.values) value = std::round(value * picture.peak);
  picture.peak = 1;
}

void check_comparable(const DiffArguments& names, const Picture& a, const Picture& b) {
  if (a.width != b.width || a.height != b.height)
    throw FileError(fmt::format("{} is {}x{}, and {} is {}x{}", names.first.string(), a.width, a.height,
                                names.second.string(), b.width, b.height));
  if ((a.peak == 1) != (b.peak == 1))
    warning_printer()("only one of the pictures holds 8-bit or 16-bit values; nothing is converted");
}

}  // namespace

ExitCode run_diff(const DiffArguments& arguments) {
  if (arguments.heat_map) {
    check_writable(*arguments.heat_map, Encoding::srgb);
    check_output_paths(std::array{Output{*arguments.heat_map}},
                       std::array{arguments.first, arguments.second});
  }
  Picture a, b;
  for_each_piece(
      2, [&](size_t i) { (i == 0 ? a : b) = read_picture(i == 0 ? arguments.first : arguments.second); });
  match_labels(a, b);
  match_labels(b, a);
  check_comparable(arguments, a, b);
  if (arguments.heat_map) {
    const std::vector<u32> colors = heat_map(a, b);
    const Pixels pixels = {a.width, a.height, 4, ChannelType::uint8, colors.data()};
    write_pictures(std::array{PictureFile{*arguments.heat_map, Encoding::srgb, pixels}});
  }
  const Difference difference = compare(a, b);
  if (arguments.json)
    print_json({{"rmse", difference.rmse}, {"psnr", difference.psnr()}, {"max_error", difference.largest}});
  else
    fmt::print("RMSE           {:.6g}\nPSNR           {:.2f} dB\nlargest error  {:.6g}\n", difference.rmse,
               difference.psnr(), difference.largest);
  return arguments.threshold && difference.rmse > *arguments.threshold ? ExitCode::over_threshold
                                                                       : ExitCode::done;
}

}  // namespace twinlight
