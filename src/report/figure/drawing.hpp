#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace restrap::figure {

inline constexpr double kWidth = 720;
inline constexpr double kMargin = 16;
inline constexpr double kLineHeight = 16;

// Blue and vermilion are from Okabe and Ito's palette for colour-blind readers. Nothing is told
// apart by colour alone.
using Colour = std::string_view;
inline constexpr Colour kInk = "#1a1a1a";
inline constexpr Colour kMuted = "#595959";
inline constexpr Colour kGrey = "#a6a6a6";
inline constexpr Colour kFaint = "#e8e8e8";
inline constexpr Colour kBlue = "#0072b2";
inline constexpr Colour kPaleBlue = "#a9cfe6";
inline constexpr Colour kVermilion = "#d55e00";

struct Point {
  double x;
  double y;
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 mistakes the 0 that <=> compares with
  auto operator<=>(const Point&) const = default;
};

struct Pen {
  Colour colour = kInk;
  double width = 1;
  bool is_dashed = false;
};

struct Font {
  enum class Anchor : uint8_t { start, middle, end };
  Anchor anchor = Anchor::start;
  Colour colour = kInk;
  bool is_title = false;
};
inline constexpr Font kCentred = {Font::Anchor::middle};
inline constexpr Font kRightAligned = {Font::Anchor::end};
inline constexpr Font kCaption = {.colour = kMuted};

struct Marker {
  enum class Shape : uint8_t { dot, square, cross };
  Colour colour = kInk;
  double size = 8;
  Shape shape = Shape::dot;
};

/// No less than the text's width in Helvetica, Arial and their stand-ins.
double width_of(std::string_view text, const Font& font = {});

/// The text, with its middle cut out if it is wider than that.
std::string fitted(std::string_view text, double width, const Font& font = {});

/// "name = value" for a heading. If it must be cut, it is the name that is.
std::string equation(std::string_view name, std::string_view value);

/// An SVG image that grows downwards, a panel at a time. It uses no styles, scripts or fonts of
/// its own, so that drawing programs open it as browsers do.
class Drawing {
 public:
  /// Takes that much room below all that is there, and returns its top.
  double take(double height);
  /// Starts a panel with a heading, and a caption unless that is empty.
  void start_panel(std::string_view title, std::string_view caption);
  /// Lines of text that take their own room.
  void caption(std::string_view words);
  /// A line of markers with their meanings.
  void legend(const std::vector<std::pair<Marker, std::string>>& entries);

  /// Each pair of points is one stroke.
  void strokes(std::span<const Point> ends, const Pen& pen);
  void line(Point from, Point to, const Pen& pen = {});
  void box(Point corner, Point opposite, Colour colour);
  /// Those that would fall on the same spot are drawn once.
  void markers(std::vector<Point> points, const Marker& marker);
  /// `at` is level with the middle of the text.
  void text(Point at, std::string_view words, const Font& font = {});
  void upright_text(Point centre, std::string_view words);

  std::string svg() const;

 private:
  std::string title_;
  std::string body_;
  double height_ = 0;
};

}  // namespace restrap::figure
