#include <fmt/core.h>

#include <algorithm>

#include "app/sweep.h"

namespace twinlight {
namespace {

constexpr double kWidth = 400, kHeight = 280;  // of one chart, within its axes
constexpr const char *kCpuColor = "#1f6fb4", *kGpuColor = "#d95f02", *kGrey = "#888";

struct Series {
  std::string name;
  const char* color;
  bool is_dashed;
  std::vector<DVec2> points;
};

struct Chart {
  std::string x_title, y_title;
  std::vector<std::pair<double, std::string>> x_ticks, y_ticks;  // rising; they span the axes
  std::vector<Series> series;

  // Both axes are logarithmic.
  DVec2 place_of(DVec2 point) const {
    const auto share = [](double value, const auto& ticks) {
      return std::log(value / ticks.front().first) /
             max_of(std::log(ticks.back().first / ticks.front().first), 1e-9);
    };
    return {kWidth * share(point.x, x_ticks), kHeight * (1 - share(point.y, y_ticks))};
  }
};

// Bytes beyond ASCII may be no UTF-8, which would spoil the whole file.
std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text)
    result += u8(c) >= 128                       ? "?"
              : c == '<' || c == '&' || c == '>' ? fmt::format("&#{};", int(c))
                                                 : std::string(1, c);
  return result;
}

std::string label(DVec2 at, const char* anchor, std::string_view text, const char* color = "#222") {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}' fill='{}'>{}</text>\n", at.x, at.y, anchor,
                     color, escaped(text));
}

std::string line(const std::vector<DVec2>& points, const char* color, double width, bool is_dashed = false) {
  std::string text = fmt::format("<polyline fill='none' stroke='{}' stroke-width='{}'{} points='", color,
                                 width, is_dashed ? " stroke-dasharray='5 4'" : "");
  for (const DVec2 point : points) text += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
  return text + "'/>\n";
}

std::string drawn(const Chart& chart, double left) {
  std::string text = fmt::format("<g transform='translate({} 64)'>\n", left);
  constexpr double kLetterWidth = 8;
  double free_from = -INFINITY;
  for (const auto& [value, name] : chart.x_ticks) {
    const double x = chart.place_of({value, 1}).x;
    text += line({{x, 0}, {x, kHeight}}, "#ddd", 1);
    const double half_width = kLetterWidth * double(name.size()) / 2;
    if (x - half_width >= free_from) {
      text += label({x, kHeight + 16}, "middle", name);
      free_from = x + half_width;
    }
  }
  for (const auto& [value, name] : chart.y_ticks) {
    const double y = chart.place_of({1, value}).y;
    text += line({{0, y}, {kWidth, y}}, "#ddd", 1) + label({-6, y + 4}, "end", name);
  }
  text +=
      label({kWidth / 2, kHeight + 36}, "middle", chart.x_title) + label({0, -10}, "start", chart.y_title);
  for (double x = 0; const Series& series : chart.series) {
    std::vector<DVec2> places;
    for (const DVec2 point : series.points) places.push_back(chart.place_of(point));
    const double y = kHeight + 58;
    text += line(places, series.color, 2, series.is_dashed) +
            line({{x, y}, {x + 16, y}}, series.color, 2, series.is_dashed);
    text += label({x + 20, y + 4}, "start", series.name, series.color);
    x += 30 + kLetterWidth * double(series.name.size());
  }
  return text + "</g>\n";
}

void add_y_ticks(Chart& chart, double base) {
  double low = INFINITY, high = 0;
  for (const Series& series : chart.series)
    for (const DVec2 point : series.points) {
      low = min_of(low, point.y);
      high = max_of(high, point.y);
    }
  for (int power = int(std::floor(std::log(low) / std::log(base)));
       chart.y_ticks.empty() || chart.y_ticks.back().first < high; ++power)
    chart.y_ticks.emplace_back(std::pow(base, power), fmt::format("{:g}", std::pow(base, power)));
}

Chart chart_of_sizes(const Sweep& sweep) {
  Chart chart = {"height of the picture, in pixels", "milliseconds"};
  chart.series = {{"CPU command", kCpuColor, false}, {"CPU frame", kCpuColor, true}};
  if (sweep.sizes[0].gpu)
    chart.series.insert(chart.series.end(),
                        {{"GPU command", kGpuColor, false}, {"GPU frame", kGpuColor, true}});
  for (const Sweep::OfSize& row : sweep.sizes) {
    const Sweep::Timed gpu = row.gpu.value_or(Sweep::Timed());
    const double times[] = {row.cpu.command_ms, row.cpu.frame_ms, gpu.command_ms, gpu.frame_ms};
    for (size_t i = 0; i < chart.series.size(); ++i)
      chart.series[i].points.emplace_back(row.size.height, times[i]);
    chart.x_ticks.emplace_back(row.size.height, std::to_string(row.size.height));
  }
  add_y_ticks(chart, 10);
  return chart;
}

Chart chart_of_threads(const Sweep& sweep) {
  Chart chart = {"CPU threads", "speed-up"};
  chart.series = {{"ideal", kGrey, true}, {"measured", kCpuColor, false}};
  for (const Sweep::OfThreads& run : sweep.threads) {
    chart.series[0].points.emplace_back(run.threads, run.threads);
    chart.series[1].points.emplace_back(run.threads, sweep.efficiency(run) * run.threads);
    chart.x_ticks.emplace_back(run.threads, std::to_string(run.threads));
  }
  add_y_ticks(chart, 2);
  return chart;
}

}  // namespace

std::string svg_of(const Sweep& sweep) {
  return "<svg xmlns='http://www.w3.org/2000/svg' width='1000' height='424' font-family='sans-serif' "
         "font-size='12'>\n"
         "<rect width='100%' height='100%' fill='white'/>\n" +
         label({500, 24}, "middle", sweep.title) + drawn(chart_of_sizes(sweep), 60) +
         drawn(chart_of_threads(sweep), 570) + "</svg>\n";
}

}  // namespace twinlight
