#include "post/compare.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "core/color.h"

namespace twinlight {
namespace {

class ErrorSum {
 public:
  void add(double error) {
    squares_ += error * error;
    largest_ = std::max(largest_, error);
    ++count_;
  }
  void add(const ErrorSum& other) {
    squares_ += other.squares_;
    largest_ = std::max(largest_, other.largest_);
    count_ += other.count_;
  }
  Difference result() const { return {std::sqrt(squares_ / double(count_)), largest_}; }

 private:
  double squares_ = 0, largest_ = 0;
  size_t count_ = 0;
};

double distance_between(double a, double b) {
  if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
  return std::isnan(a - b) ? INFINITY : std::abs(a - b);
}

bool has_alpha(const Picture& picture) { return picture.channels % 2 == 0; }
int color_channels(const Picture& picture) { return picture.channels - int(has_alpha(picture)); }

// Calls visit(pixel, error) for each channel of one row that either picture has.
template <class Visit>
void for_each_error(const Picture& a, const Picture& b, size_t row, Visit visit) {
  const int colors = std::max(color_channels(a), color_channels(b));
  for (size_t pixel = row * a.width; pixel < (row + 1) * a.width; ++pixel) {
    const auto color = [&](const Picture& picture, int channel) {
      return picture.values[pixel * picture.channels + std::min(channel, color_channels(picture) - 1)];
    };
    const auto alpha = [&](const Picture& picture) {
      return has_alpha(picture) ? picture.values[(pixel + 1) * picture.channels - 1] : 1;
    };
    for (int channel = 0; channel < colors; ++channel)
      visit(pixel, distance_between(color(a, channel), color(b, channel)));
    if (has_alpha(a) || has_alpha(b)) visit(pixel, distance_between(alpha(a), alpha(b)));
  }
}

u32 heat_color(float heat) {
  const Vec3 stops[] = {{0, 0, 0}, {0.4f, 0.08f, 0.5f}, {0.95f, 0.45f, 0.1f}, {1, 1, 0.7f}};
  const float place = saturate(heat) * 3;
  const int below = std::min(int(place), 2);
  const Vec3 color = lerp(stops[below], stops[below + 1], place - float(below));
  return pack_rgba8<u32>(to_byte(color.x), to_byte(color.y), to_byte(color.z), 255);
}

}  // namespace

Difference compare(std::span<const u8> a, std::span<const u8> b) {
  ErrorSum sum;
  for (size_t i = 0; i < a.size(); ++i) sum.add(std::abs(a[i] - b[i]) / 255.0);
  return sum.result();
}

Difference compare(const Picture& a, const Picture& b) {
  std::vector<ErrorSum> of_rows(a.height);
  tbb::parallel_for(0, a.height, [&](int row) {
    ErrorSum own;
    for_each_error(a, b, row, [&](size_t, double error) { own.add(error); });
    of_rows[row] = own;
  });
  ErrorSum sum;
  for (const ErrorSum& row : of_rows) sum.add(row);
  return sum.result();
}

std::vector<u32> heat_map(const Picture& a, const Picture& b) {
  std::vector<double> errors(size_t(a.width) * a.height);
  std::vector<double> hottest_of_rows(a.height);
  tbb::parallel_for(0, a.height, [&](int row) {
    double hottest = std::numeric_limits<double>::min();
    for_each_error(a, b, row, [&](size_t pixel, double error) {
      errors[pixel] = std::max(errors[pixel], error);
      if (std::isfinite(error)) hottest = std::max(hottest, error);
    });
    hottest_of_rows[row] = hottest;
  });
  const double hottest = std::ranges::max(hottest_of_rows);
  std::vector<u32> colors(errors.size());
  tbb::parallel_for(size_t(0), errors.size(),
                    [&](size_t i) { colors[i] = heat_color(float(errors[i] / hottest)); });
  return colors;
}

}  // namespace twinlight
