#include "io/layout/table_builder.hpp"

#include <algorithm>
#include <utility>

#include "io/layout/surroundings.hpp"
#include "io/limits.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

constexpr std::string_view kRowNames = "row";

// Codes such as "Undetermined" would pass for headings.
std::vector<TextRow> without_codes(std::span<const TextRow> rows, const Request& request) {
  const MissingCodes codes(request.na);
  std::vector<TextRow> masked(rows.begin(), rows.end());
  for (size_t index = 0; index < rows.size(); ++index) {
    masked[index].clear();
    masked[index].is_broken = rows[index].is_broken;
    for (size_t column = 0; column < rows[index].size(); ++column) {
      const std::string_view cell = rows[index][column];
      masked[index].add(codes.has_text(cell) && is_word(cell) ? "NA" : cell);
    }
  }
  return masked;
}

}  // namespace

TableBuilder::TableBuilder(Origin origin, const Request& request)
    : origin_(std::move(origin)), request_(request) {}

void TableBuilder::add(TextRow& row) {
  constexpr size_t kFewestRows = 8;
  constexpr size_t kMostRows = 1000;
  constexpr size_t kEnoughText = 1U << 18U;
  if (body_) return body_->add(row);
  if (row.is_blank() && (first_rows_.empty() || first_rows_.back().is_blank())) return;
  first_size_ += row.text().size() + row.size();
  first_rows_.push_back(row);
  // Long lines of settings must not use up the room before the table starts.
  plain_rows_ = is_marked_as_note(row) && first_size_ < kLongestLine ? 0 : plain_rows_ + 1;
  if (first_rows_.size() >= kMostRows || (first_size_ > kEnoughText && plain_rows_ >= kFewestRows))
    start();
}

void TableBuilder::start() {
  const auto masked =
      request_.na.empty() ? std::vector<TextRow>() : without_codes(first_rows_, request_);
  const std::span<const TextRow> seen = masked.empty() ? first_rows_ : masked;
  frame_ = find_frame(seen, request_, !origin_.separator);
  const auto data = std::span(first_rows_).subspan(frame_.first_data);
  std::vector<StyleEvidence> evidence(frame_.width);
  for (size_t index = frame_.first_data; index < seen.size(); ++index) {
    const TextRow& row = seen[index];
    if (frame_.skips(row) || (index >= frame_.end && !is_data_row(row, frame_.holds_numbers)))
      continue;
    for (size_t cell = 0; cell < frame_.width; ++cell) {
      evidence[cell].add(row[cell]);
    }
  }
  if (std::ranges::all_of(data, [&](const TextRow& row) { return frame_.skips(row); })) {
    fail("{} has no rows of data.", origin_.source);
  }
  note_what_is_above();
  choose_columns(evidence);
  choose_styles(evidence);
  choose_others();
  if (request_.uneven_columns) check_replicates(evidence);
  // Room to spare costs nothing until it is written to, and saves a copy.
  const size_t row_size = std::max(first_size_ / first_rows_.size(), frame_.width);
  const size_t room = origin_.expected_bytes / row_size / 8 * 9;
  for (const size_t cell : wanted_) builders_[cell].reserve(room);
  lines_.reserve(room);
  spare_.expect(room);
  totals_.emplace(builders_, data, frame_.holds_numbers, origin_.source);
  body_.emplace(frame_, first_rows_,
                BodyRows::Rules{origin_.source, origin_.separator, request_.uneven_columns,
                                blanks_are_missing()},
                [this](TextRow& row) { hold(row); });
  for (TextRow row : data) body_->add(row);
}

// In a file of one column, that is how a missing value is saved, unless every line has a blank one.
bool TableBuilder::blanks_are_missing() const {
  if (columns_.size() > 1 || sets_row_names_aside_) return false;
  const auto data = std::span(first_rows_).subspan(frame_.first_data);
  const auto are_neighbours = [](const TextRow& a, const TextRow& b) {
    return !a.is_blank() && !b.is_blank();
  };
  return std::ranges::adjacent_find(data, are_neighbours) != data.end();
}

// Row names are a column only to those who ask for them, so that they never pass for a measure.
void TableBuilder::choose_columns(std::span<const StyleEvidence> evidence) {
  const auto has_cells = [](const StyleEvidence& column) { return !column.is_empty(); };
  const bool is_alone = std::ranges::count_if(evidence, has_cells) == 1;
  const bool wants_row_names =
      request_.first_as_labels || std::ranges::any_of(request_.uses, [](const Request::Use& use) {
        return same_ignoring_case(use.column, kRowNames);
      });
  for (size_t cell = 0; cell < frame_.width; ++cell) {
    std::string name = frame_.names[cell];
    if (name.empty() && evidence[cell].is_empty()) continue;
    const bool is_unnamed = name.empty() || name == "Unnamed: 0";
    if (frame_.header && is_unnamed && cell == 0 && !is_alone &&
        !find_name(frame_.names, kRowNames)) {
      if (!wants_row_names) {
        notes_.push_back(
            fmt::format("The first column of {} has no heading. To use it, call it {}.",
                        origin_.source, kRowNames));
        sets_row_names_aside_ = true;
        continue;
      }
      name = kRowNames;
    }
    if (name.empty()) name = is_alone ? "x" : fmt::format("x{}", cell + 1);
    columns_.push_back(cell);
    names_.push_back(std::move(name));
  }
  auto builders = builders_for(names_, request_);
  builders_.resize(frame_.width);
  for (size_t index = 0; index < columns_.size(); ++index) {
    if (builders[index].wants_numbers || builders[index].wants_labels) {
      wanted_.push_back(columns_[index]);
    }
    builders_[columns_[index]] = std::move(builders[index]);
  }
}

void TableBuilder::choose_styles(std::span<const StyleEvidence> evidence) {
  const NumberStyle of_file =
      origin_.separator ? style_of_file(evidence, *origin_.separator) : NumberStyle{'.', false};
  std::vector<size_t> with_commas;
  std::vector<size_t> grouped;
  std::vector<size_t> percentages;
  std::vector<size_t> bracketed;
  for (size_t cell = 0; cell < frame_.width; ++cell) {
    NumberStyle style = evidence[cell].style(of_file);
    // A worksheet's own numbers have a point, whatever its cells of text have.
    if (!origin_.separator && evidence[cell].has_point()) style.decimal = '.';
    if (origin_.decimal) style = {*origin_.decimal, true, style.symbol, style.is_truth};
    builders_[cell].prepare(evidence[cell], style);
    if (!builders_[cell].wants_numbers || !evidence[cell].is_numeric()) continue;
    if (style.symbol == "%") percentages.push_back(cell);
    if (evidence[cell].has_brackets()) bracketed.push_back(cell);
    if (origin_.decimal) continue;
    if (style.decimal == ',') with_commas.push_back(cell);
    if (style.decimal == '.' && evidence[cell].has_doubtful_comma()) grouped.push_back(cell);
  }
  note(with_commas, "the comma is read as the decimal mark");
  note(grouped, "the comma is read as grouping thousands");
  note(percentages, "50% is read as 0.5");
  note(bracketed, "(5) is read as -5");
}

void TableBuilder::choose_others() {
  const auto watch = [&](size_t cell, const std::string& name) {
    spare_.watch(cell, name, request_.keeps_whole(name), builders_[cell]);
  };
  if (sets_row_names_aside_ && request_.keeps_whole != nullptr) watch(0, std::string(kRowNames));
  for (const size_t place : places_of_others(names_, request_)) {
    watch(columns_[place], names_[place]);
  }
}

void TableBuilder::note(std::span<const size_t> cells, std::string_view what) {
  std::vector<std::string> names;
  for (const size_t cell : cells) {
    names.push_back(names_[std::ranges::lower_bound(columns_, cell) - columns_.begin()]);
  }
  if (!names.empty()) notes_.push_back(fmt::format("In {}, {}.", listed(names, 4), what));
}

// Prism puts a group's replicates side by side, under one heading.
void TableBuilder::check_replicates(std::span<const StyleEvidence> evidence) const {
  for (const size_t cell : wanted_) {
    if (!frame_.header || cell + 1 == frame_.width || !builders_[cell].is_named_for_numbers) {
      continue;
    }
    if (!frame_.names[cell + 1].empty() || !evidence[cell + 1].is_numeric()) continue;
    fail(
        "The column after {} in {} has numbers but no heading. If they belong to that group, move "
        "them into its column. If not, give them a heading.",
        in_quotes(frame_.names[cell]), origin_.source);
  }
}

void TableBuilder::note_what_is_above() {
  const auto above = std::span(first_rows_).first(frame_.header.value_or(frame_.first_data));
  const auto is_title = [&](const TextRow& row) { return !frame_.skips(row); };
  if (const auto first = std::ranges::find_if(above, is_title); first != above.end()) {
    const TextRow& last = *std::find_if(above.rbegin(), above.rend(), is_title);
    notes_.push_back(left_out(*first, last, origin_.source, "above the table"));
  }
  for (const size_t index : frame_.subheadings) {
    const TextRow& row = first_rows_[index];
    notes_.push_back(left_out(row, row, origin_.source, "a row of units or of further headings"));
  }
  if (!frame_.may_number_columns) return;
  const TextRow& first = first_rows_[frame_.first_data];
  notes_.push_back(fmt::format(
      "Line {} of {} is {}, and is read as data. If it only numbers the columns, delete it.",
      first.line, origin_.source, first.shown()));
}

void TableBuilder::hold(TextRow& row) {
  TextRow& slot = last_rows_[held_++ % kHeldBack];
  if (held_ > kHeldBack) keep(slot);
  slot.swap(row);
}

void TableBuilder::keep(const TextRow& row) {
  for (uint32_t above = row.blanks_above; above > 0; --above) {
    TextRow blank;
    blank.line = row.line - above;
    keep(blank);
  }
  totals_->watch(row, lines_.size());
  for (const size_t cell : wanted_) builders_[cell].add(row[cell]);
  spare_.add(row);
  lines_.push_back(row.line);
}

void TableBuilder::keep_last_rows() {
  if (held_ > kHeldBack) {
    std::rotate(last_rows_.begin(), last_rows_.begin() + held_ % kHeldBack, last_rows_.end());
  }
  const auto rows = std::span(last_rows_).first(std::min(held_, kHeldBack));
  if (rows.empty()) return;
  const size_t labelled = totals_->count_labelled(rows.subspan(held_ > kHeldBack ? 0 : 1));
  const auto closing = rows.last(std::max<size_t>(labelled, 1));
  for (const TextRow& row : rows.first(rows.size() - closing.size())) keep(row);
  if (labelled > 0) totals_->check_watched(lines_);  // a subtotal would explain a wrong total
  if (labelled > 0 ? totals_->are_summaries(closing, lines_)
                   : totals_->is_total(closing[0], lines_)) {
    notes_.push_back(
        left_out(closing[0], closing.back(), origin_.source, "a summary of the rows above"));
  } else {
    for (const TextRow& row : closing) keep(row);
  }
  totals_->check_watched(lines_);
}

// A merged label is true of each of its rows, but a merged number was measured only once.
void TableBuilder::apply(const Layout& layout) {
  size_t filled = 0;
  for (const auto [column, first_line, last_line] : layout.merges) {
    const auto first = std::ranges::lower_bound(lines_, first_line);
    const auto end = std::ranges::upper_bound(lines_, last_line);
    if (column >= frame_.width || first >= end || *first != first_line) continue;
    spare_.fill_down(column, first - lines_.begin(), end - lines_.begin());
    if (!builders_[column].wants_labels) continue;
    filled += end - first;
    if (filled > lines_.size() * wanted_.size())
      fail("{} has merged cells that overlap.", origin_.source);
    builders_[column].fill_down(first - lines_.begin(), end - lines_.begin());
  }
  for (const auto [column, line] : layout.faults) {
    const auto found = std::ranges::lower_bound(lines_, line);
    if (column >= frame_.width || found == lines_.end() || *found != line) continue;
    if (builders_[column].wants_labels) builders_[column].mark_fault(found - lines_.begin());
  }
  std::vector<size_t> timed;
  std::ranges::set_intersection(wanted_, layout.columns_of_seconds, std::back_inserter(timed));
  note(timed, "times and durations are read as seconds");
}

Table TableBuilder::finish(const Layout& layout) {
  if (!body_) start();
  keep_last_rows();
  apply(layout);
  std::ranges::move(body_->finish(), std::back_inserter(notes_));
  std::vector<TableColumn> columns;
  for (size_t index = 0; index < columns_.size(); ++index) {
    columns.push_back(builders_[columns_[index]].finish(names_[index], notes_));
  }
  const size_t rows = lines_.size();
  Table table(origin_.source, std::move(names_), std::move(columns), rows, std::move(lines_));
  table.notes = std::move(notes_);
  table.offer(spare_.finish());
  return table;
}

}  // namespace restrap
