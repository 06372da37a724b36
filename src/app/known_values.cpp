#include "app/known_values.hpp"

#include "app/known_values_csv.hpp"
#include "app/options.hpp"
#include "app/values.hpp"

namespace fvmg {
namespace {

KnownValues read_row(const std::vector<std::string>& columns) {
  KnownValues row;
  Settings& settings = row.settings;
  settings.method.cycle = read_choice<Cycle>(columns.at(0));
  settings.domain.n = read_extent(columns.at(1));
  settings.method.order = read_order(columns.at(2));
  settings.method.smoother = read_choice<Smoother>(columns.at(3));
  settings.equation = read_equation(columns.at(4));
  settings.domain.boundary = read_boundaries(columns.at(5));
  row.cycles = std::stoi(columns.at(6));
  row.residuals = {std::stod(columns.at(7)), std::stod(columns.at(8)), std::stod(columns.at(9))};
  if (settings.method.cycle == Cycle::f) {
    row.richardson_error = std::stod(columns.at(10));
    row.richardson_order = std::stod(columns.at(11));
  } else {
    settings.method.rtol = default_rtol;
  }
  return row;
}

std::vector<KnownValues> read_rows() {
  std::vector<KnownValues> rows;
  for (const std::string& line : split(known_values_csv, '\n')) {
    if (line.empty() || line.starts_with('#') || line.starts_with("cycle,")) continue;
    rows.push_back(read_row(split(line, ',')));
  }
  return rows;
}

}  // namespace

const std::vector<KnownValues>& known_values() {
  static const std::vector<KnownValues> rows = read_rows();
  return rows;
}

}  // namespace fvmg
