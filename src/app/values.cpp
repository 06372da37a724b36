#include "app/values.hpp"

#include <algorithm>
#include <cctype>

#include "solver/plan.hpp"

namespace fvmg {

std::string lower_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts(1);
  for (const char letter : text) {
    if (letter == separator) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  return parts;
}

int read_order(const std::string& text) {
  if (text == "4") return 4;
  if (text == "2") return 2;
  throw InputError(fmt::format("'{}' is not one of 4, 2", text));
}

Equation read_equation(const std::string& text) {
  for (const Equation equation : {poisson, helmholtz}) {
    if (lower_case(text) == name_of(equation)) return equation;
  }
  throw InputError(fmt::format("'{}' is not one of {}, {}", text, name_of(poisson), name_of(helmholtz)));
}

Index3 read_extent(const std::string& text) {
  const auto widths = split(lower_case(text), 'x');
  if (widths.size() != 1 && widths.size() != 3) {
    throw InputError(fmt::format("'{}' is neither one width, like 256, nor three, like 256x256x512", text));
  }
  const auto width = [&](std::size_t axis) {
    return read_number(widths[axis % widths.size()], 2, max_width);
  };
  return {width(0), width(1), width(2)};
}

Boundaries read_boundaries(const std::string& text) {
  auto kinds = split(text, ',');
  if (kinds.size() != 1 && kinds.size() != 3 && kinds.size() != 6) {
    throw InputError(fmt::format(
        "'{}' names {} kinds; give 1 for all faces, 3 for the axes or 6 for the faces", text, kinds.size()));
  }
  for (std::string& kind : kinds) std::erase(kind, ' ');
  Boundaries boundaries;
  for (std::size_t face = 0; face < 6; ++face) {
    boundaries[face / 2][face % 2] = read_choice<Boundary>(kinds[face * kinds.size() / 6]);
  }
  for (const auto& [low, high] : boundaries) {
    if ((low == Boundary::periodic) != (high == Boundary::periodic)) {
      throw InputError(fmt::format("'{}' makes one face of an axis periodic and not the other", text));
    }
  }
  return boundaries;
}

std::string to_text(Index3 extent) { return fmt::format("{}x{}x{}", extent.i, extent.j, extent.k); }

std::string to_text(const Boundaries& boundaries) {
  const bool by_axis =
      std::ranges::all_of(boundaries, [](const auto& faces) { return faces[0] == faces[1]; });
  if (by_axis && std::ranges::count(boundaries, boundaries[0]) == 3) {
    return std::string(name_of(boundaries[0][0]));
  }
  std::vector<std::string_view> kinds;
  for (const auto& [low, high] : boundaries) {
    kinds.push_back(name_of(low));
    if (!by_axis) kinds.push_back(name_of(high));
  }
  return fmt::format("{}", fmt::join(kinds, ","));
}

}  // namespace fvmg
