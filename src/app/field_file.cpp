#include "app/field_file.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>

#include "app/files.hpp"

namespace fvmg {
namespace {

struct Quantity {
  std::string_view name;
  void (Multigrid::*get)(double*);
};

// The residual comes last, as it overwrites the solution.
constexpr Quantity quantities[] = {{"solution", &Multigrid::get_solution},
                                   {"rhs", &Multigrid::get_rhs},
                                   {"residual", &Multigrid::get_residual}};

template <class T>
std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

std::uint64_t array_bytes(const Domain& domain) { return domain.n.product() * sizeof(double); }

// Extents count points, of which there is one more than cells. The arrays follow the underscore, each
// after its length in bytes.
std::string header(const Domain& domain) {
  std::string arrays;
  std::uint64_t offset = 0;
  for (const Quantity& quantity : quantities) {
    arrays +=
        fmt::format("        <DataArray type=\"Float64\" Name=\"{}\" format=\"appended\" offset=\"{}\"/>\n",
                    quantity.name, offset);
    offset += sizeof(std::uint64_t) + array_bytes(domain);
  }
  constexpr const char* form = R"(<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="{0}" header_type="UInt64">
  <ImageData WholeExtent="{1}" Origin="0 0 0" Spacing="{2} {2} {2}">
    <Piece Extent="{1}">
      <CellData Scalars="solution">
{3}      </CellData>
    </Piece>
  </ImageData>
  <AppendedData encoding="raw">
   _)";
  return fmt::format(form, std::endian::native == std::endian::little ? "LittleEndian" : "BigEndian",
                     fmt::format("0 {} 0 {} 0 {}", domain.n.i, domain.n.j, domain.n.k), spacing(domain),
                     arrays);
}

// Collective. Plane k of the whole domain on rank 0, from each rank's `values` over its block.
std::vector<double> gather_plane(std::span<const double> values, int k, const Decomposition& blocks,
                                 const Communicator& ranks) {
  const Box mine = blocks.block(ranks.rank());
  const std::size_t area = mine.with(2, k, k + 1).size();
  const auto slice = mine.spans(2, k) ? values.subspan((k - mine.lo.k) * area, area) : values.first(0);
  const std::vector<std::string> slices = ranks.gather(std::string(bytes_of(slice)));
  if (ranks.rank() > 0) return {};

  const Index3 n = blocks.domain().n;
  std::vector<double> plane(n.with(2, 1).product());
  for (const int rank : blocks.ranks_touching(blocks.domain().cells().with(2, k, k + 1))) {
    const Box block = blocks.block(rank);
    const std::size_t row_bytes = block.extent().i * sizeof(double);
    for (int j = block.lo.j; j < block.hi.j; ++j) {
      std::memcpy(&plane[std::int64_t{j} * n.i + block.lo.i], &slices[rank][(j - block.lo.j) * row_bytes],
                  row_bytes);
    }
  }
  return plane;
}

}  // namespace

// One plane travels at a time, so rank 0 never holds the whole grid.
void write_fields(const std::string& path, Multigrid& solver, const Communicator& ranks) {
  solver.select_level(0);
  solver.solve();

  std::optional<Draft> file;
  if (ranks.rank() == 0) file.emplace(path);
  const auto append = [&](std::string_view bytes) {
    if (file) file->append(bytes);
  };

  const Decomposition& blocks = solver.plan().front().decomposition;
  const Domain& domain = blocks.domain();
  const std::uint64_t length = array_bytes(domain);
  std::vector<double> values(solver.local_cells().size());
  append(header(domain));
  for (const Quantity& quantity : quantities) {
    (solver.*quantity.get)(values.data());
    append(bytes_of<std::uint64_t>({&length, 1}));
    for (int k = 0; k < domain.n.k; ++k) append(bytes_of<double>(gather_plane(values, k, blocks, ranks)));
  }
  append("\n  </AppendedData>\n</VTKFile>\n");
  if (file) file->commit();
}

}  // namespace fvmg
