#include "report/figure/drawing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/support/text.hpp"
#include "report/markup.hpp"

namespace restrap::figure {
namespace {

constexpr double kFontSize = 12;
constexpr double kTitleSize = 14;
constexpr Font kTitle = {.is_title = true};

double ems_of(char c) {
  const auto is_in = [&](std::string_view set) { return set.find(c) != std::string_view::npos; };
  if (is_in(" ijlftr.,:;!|'()[]/\\-`I")) return 0.34;
  if (is_in("mwMW@%")) return 1.02;
  return (c >= 'A' && c <= 'Z') || c == '&' ? 0.78 : 0.59;
}

}  // namespace

double width_of(std::string_view text, const Font& font) {
  double ems = 0;
  for (const char c : printable(text)) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x80) ems += ems_of(c);
    if (byte >= 0xC0) ems += byte >= 0xF0 ? 1.4 : 1.02;  // the first byte of another script
  }
  return ems * (font.is_title ? 1.1 * kTitleSize : kFontSize);
}

// Names that are cut are told apart by their ends as often as by their starts.
std::string fitted(std::string_view text, double width, const Font& font) {
  constexpr size_t kLongest = 300;
  if (text.size() <= kLongest && width_of(text, font) <= width) return std::string(text);
  for (size_t kept = std::min(text.size(), kLongest); kept > 0; --kept) {
    std::string cut(start_of(text, kept - kept / 3));
    cut.append("\u2026").append(text.substr(start_of(text, text.size() - kept / 3).size()));
    if (width_of(cut, font) <= width) return cut;
  }
  return "";
}

std::string equation(std::string_view name, std::string_view value) {
  const std::string end = fmt::format(" = {}", value);
  return fitted(name, kWidth - 2 * kMargin - width_of(end, kTitle) - 1, kTitle) + end;
}

double Drawing::take(double height) { return std::exchange(height_, height_ + height); }

void Drawing::start_panel(std::string_view title, std::string_view caption) {
  if (title_.empty()) title_ = title;
  text({kMargin, take(34) + 23}, fitted(title, kWidth - 2 * kMargin, kTitle), kTitle);
  this->caption(caption);
}

void Drawing::caption(std::string_view words) {
  constexpr double kRoom = kWidth - 2 * kMargin;
  std::string line;
  const auto flush = [&] {
    if (!line.empty()) text({kMargin, take(kLineHeight) + 8}, fitted(line, kRoom), kCaption);
    line.clear();
  };
  for (const std::string_view word : split(start_of(words, 1000), ' ')) {
    if (width_of(line) + width_of(word) + width_of(" ") > kRoom) flush();
    line.append(line.empty() ? "" : " ").append(word);
  }
  flush();
}

void Drawing::legend(const std::vector<std::pair<Marker, std::string>>& entries) {
  const double y = take(kLineHeight + 4) + 11;
  double x = kMargin;
  for (const auto& [marker, meaning] : entries) {
    markers({{x + 5, y}}, marker);
    text({x + 15, y}, meaning, kCaption);
    x += 28 + width_of(meaning);
  }
}

void Drawing::strokes(std::span<const Point> ends, const Pen& pen) {
  if (ends.empty()) return;
  body_ += "<path d=\"";
  for (size_t i = 0; i < ends.size(); ++i) {
    body_ += fmt::format("{}{:.1f} {:.1f}", i % 2 == 0 ? 'M' : 'L', ends[i].x, ends[i].y);
  }
  body_ += fmt::format("\" stroke=\"{}\" stroke-width=\"{}\"{}/>\n", pen.colour, pen.width,
                       pen.is_dashed ? " stroke-dasharray=\"4 3\"" : "");
}

void Drawing::line(Point from, Point to, const Pen& pen) { strokes(std::array{from, to}, pen); }

void Drawing::box(Point corner, Point opposite, Colour colour) {
  body_ += fmt::format("<path d=\"M{:.1f} {:.1f}H{:.1f}V{:.1f}H{:.1f}z\" fill=\"{}\"/>\n", corner.x,
                       corner.y, opposite.x, opposite.y, corner.x, colour);
}

void Drawing::markers(std::vector<Point> points, const Marker& marker) {
  constexpr size_t kCrowd = 2000;
  std::erase_if(points, [](Point point) { return !std::isfinite(point.x + point.y); });
  if (points.empty()) return;
  const double grid = points.size() > kCrowd ? 2 : 0.1;
  for (Point& point : points) {
    point = {std::round(point.x / grid) * grid, std::round(point.y / grid) * grid};
  }
  std::sort(points.begin(), points.end());
  points.erase(std::unique(points.begin(), points.end()), points.end());
  const bool is_dot = marker.shape == Marker::Shape::dot;
  const double half = marker.size / 2;
  const std::string outline =
      is_dot ? "h.01"
             : (marker.shape == Marker::Shape::square
                    ? fmt::format("m-{0} -{0}h{1}v{1}h-{1}z", half, marker.size)
                    : fmt::format("m-{0} -{0}l{1} {1}m0 -{1}l-{1} {1}", half, marker.size));
  body_ += "<path d=\"";
  for (const Point point : points) body_ += fmt::format("M{:g} {:g}{}", point.x, point.y, outline);
  body_ +=
      fmt::format("\" fill=\"none\" stroke=\"{}\" stroke-width=\"{}\" stroke-linecap=\"round\"/>\n",
                  marker.colour, is_dot ? marker.size : 1.5);
}

void Drawing::text(Point at, std::string_view words, const Font& font) {
  if (words.empty()) return;
  body_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" fill="{}")", at.x, at.y + 4, font.colour);
  if (font.anchor == Font::Anchor::middle) body_ += R"( text-anchor="middle")";
  if (font.anchor == Font::Anchor::end) body_ += R"( text-anchor="end")";
  if (font.is_title) body_ += fmt::format(R"( font-size="{}" font-weight="bold")", kTitleSize);
  body_ += fmt::format(">{}</text>\n", escaped(words));
}

void Drawing::upright_text(Point centre, std::string_view words) {
  body_ +=
      fmt::format("<g transform=\"translate({:.1f} {:.1f}) rotate(-90)\">", centre.x, centre.y);
  text({0, 0}, words, kCentred);
  body_ += "</g>\n";
}

std::string Drawing::svg() const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1:.0f}" viewBox="0 0 {0} {1:.0f}" )"
      R"(role="img" font-family="Helvetica, Arial, 'Liberation Sans', sans-serif" font-size="{2}">)"
      "\n<title>{3}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{4}</svg>\n",
      kWidth, height_ + kMargin / 2, kFontSize, escaped(start_of(title_, 300)), body_);
}

}  // namespace restrap::figure
