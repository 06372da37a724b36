// hypre's PFMG, alone or as a preconditioner, through the Struct interface.
#include <HYPRE_struct_ls.h>
#include <fmt/format.h>
#include <mpi.h>

#include <numeric>
#include <stdexcept>

#include "contender.hpp"

namespace fvmg::comparison {
namespace {

enum class Outer { none, cg, bicgstab };

struct Setting {
  Outer outer;
  int relax;  // 1: weighted Jacobi; 2: symmetric red-black; 3: red-black
  int rap;    // coarse matrices: 0 Galerkin, 1 seven-point
  int pre, post;
  int skip;  // 1: relax only on every third of the semi-coarsened grids
};

// hypre keeps one error flag for all its calls. A fixed count of iterations is not meant to converge.
void check_errors() {
  const int errors = HYPRE_GetError() & ~HYPRE_ERROR_CONV;
  HYPRE_ClearAllErrors();
  if (errors != 0) throw std::runtime_error(fmt::format("hypre reports error {}", errors));
}

std::array<HYPRE_Int, 3> to_array(Index3 index) { return {index.i, index.j, index.k}; }

class Hypre final : public Contender {
 public:
  Hypre(const System& system, Setting setting) : system_(system), setting_(setting) {
    HYPRE_StructGridCreate(MPI_COMM_WORLD, 3, &grid_);
    HYPRE_StructGridSetExtents(grid_, low().data(), high().data());
    HYPRE_StructGridAssemble(grid_);
    build_matrix();
    for (HYPRE_StructVector* vector : {&f_, &u_}) {
      HYPRE_StructVectorCreate(MPI_COMM_WORLD, grid_, vector);
      HYPRE_StructVectorInitialize(*vector);
      HYPRE_StructVectorSetBoxValues(*vector, low().data(), high().data(), system.f(system.slab()).data());
      HYPRE_StructVectorAssemble(*vector);
    }
    build_solver(1);
  }
  ~Hypre() override {
    destroy_solver();
    HYPRE_StructVectorDestroy(u_);
    HYPRE_StructVectorDestroy(f_);
    HYPRE_StructMatrixDestroy(matrix_);
    HYPRE_StructStencilDestroy(stencil_);
    HYPRE_StructGridDestroy(grid_);
  }

  void plan(int iterations) override {
    destroy_solver();
    build_solver(iterations);
  }

  void solve() override {
    HYPRE_StructVectorSetConstantValues(u_, 0);
    if (setting_.outer == Outer::none) HYPRE_StructPFMGSolve(pfmg_, matrix_, f_, u_);
    if (setting_.outer == Outer::cg) HYPRE_StructPCGSolve(outer_, matrix_, f_, u_);
    if (setting_.outer == Outer::bicgstab) HYPRE_StructBiCGSTABSolve(outer_, matrix_, f_, u_);
    check_errors();
  }

  Values solution() const override {
    Values u(system_.slab().size());
    HYPRE_StructVectorGetBoxValues(u_, low().data(), high().data(), u.data());
    return system_.assemble(system_.slab(), u);
  }

 private:
  std::array<HYPRE_Int, 3> low() const { return to_array(system_.slab().lo); }
  std::array<HYPRE_Int, 3> high() const { return to_array(system_.slab().hi - uniform(1)); }

  void build_matrix() {
    std::array<HYPRE_Int, stencil.size()> entries{};
    std::iota(entries.begin(), entries.end(), 0);
    HYPRE_StructStencilCreate(3, entries.size(), &stencil_);
    for (const int entry : entries)
      HYPRE_StructStencilSetElement(stencil_, entry, to_array(stencil[entry]).data());
    HYPRE_StructMatrixCreate(MPI_COMM_WORLD, grid_, stencil_, &matrix_);
    HYPRE_StructMatrixInitialize(matrix_);
    Values values;
    values.reserve(entries.size() * system_.slab().size());
    for_each_cell(system_.slab(), [&](Index3 cell) {
      for (const double weight : system_.row(cell)) values.push_back(weight);
    });
    HYPRE_StructMatrixSetBoxValues(matrix_, low().data(), high().data(), entries.size(), entries.data(),
                                   values.data());
    HYPRE_StructMatrixAssemble(matrix_);
  }

  // With a tolerance of zero, PFMG computes no norms.
  void build_solver(int iterations) {
    HYPRE_StructPFMGCreate(MPI_COMM_WORLD, &pfmg_);
    HYPRE_StructPFMGSetMaxIter(pfmg_, setting_.outer == Outer::none ? iterations : 1);
    HYPRE_StructPFMGSetTol(pfmg_, 0);
    HYPRE_StructPFMGSetZeroGuess(pfmg_);
    HYPRE_StructPFMGSetRelaxType(pfmg_, setting_.relax);
    HYPRE_StructPFMGSetRAPType(pfmg_, setting_.rap);
    HYPRE_StructPFMGSetNumPreRelax(pfmg_, setting_.pre);
    HYPRE_StructPFMGSetNumPostRelax(pfmg_, setting_.post);
    HYPRE_StructPFMGSetSkipRelax(pfmg_, setting_.skip);
    if (setting_.outer == Outer::none) {
      HYPRE_StructPFMGSetup(pfmg_, matrix_, f_, u_);
    } else if (setting_.outer == Outer::cg) {
      HYPRE_StructPCGCreate(MPI_COMM_WORLD, &outer_);
      HYPRE_StructPCGSetMaxIter(outer_, iterations);
      HYPRE_StructPCGSetTol(outer_, 0);
      HYPRE_StructPCGSetPrecond(outer_, HYPRE_StructPFMGSolve, HYPRE_StructPFMGSetup, pfmg_);
      HYPRE_StructPCGSetup(outer_, matrix_, f_, u_);
    } else {
      HYPRE_StructBiCGSTABCreate(MPI_COMM_WORLD, &outer_);
      HYPRE_StructBiCGSTABSetMaxIter(outer_, iterations);
      HYPRE_StructBiCGSTABSetTol(outer_, 0);
      HYPRE_StructBiCGSTABSetPrecond(outer_, HYPRE_StructPFMGSolve, HYPRE_StructPFMGSetup, pfmg_);
      HYPRE_StructBiCGSTABSetup(outer_, matrix_, f_, u_);
    }
    check_errors();
  }

  void destroy_solver() {
    if (setting_.outer == Outer::cg) HYPRE_StructPCGDestroy(outer_);
    if (setting_.outer == Outer::bicgstab) HYPRE_StructBiCGSTABDestroy(outer_);
    HYPRE_StructPFMGDestroy(pfmg_);
  }

  const System& system_;
  Setting setting_;
  HYPRE_StructGrid grid_{};
  HYPRE_StructStencil stencil_{};
  HYPRE_StructMatrix matrix_{};
  HYPRE_StructVector f_{}, u_{};
  HYPRE_StructSolver pfmg_{}, outer_{};
};

// Red-black relaxation needs the seven-point coarse matrices.
std::vector<Setting> many_settings() {
  std::vector<Setting> settings;
  for (const Outer outer : {Outer::none, Outer::cg, Outer::bicgstab}) {
    for (const auto& [relax, rap] : {std::pair{1, 0}, {1, 1}, {2, 1}, {3, 1}}) {
      for (const auto& [pre, post] : {std::pair{1, 1}, {2, 1}, {2, 2}, {3, 3}}) {
        if (outer == Outer::cg && (relax == 3 || pre != post)) continue;  // far from symmetric
        for (const int skip : {0, 1}) settings.push_back({outer, relax, rap, pre, post, skip});
      }
    }
  }
  return settings;
}

}  // namespace

std::vector<Entry> hypre_entries(bool search) {
  const std::vector<Setting> fastest{{Outer::cg, 2, 1, 1, 1, 1},
                                     {Outer::cg, 2, 1, 2, 2, 1},
                                     {Outer::bicgstab, 3, 1, 1, 1, 1},
                                     {Outer::bicgstab, 3, 1, 2, 1, 1}};
  constexpr std::array outer_names{"PFMG", "PCG + PFMG", "BiCGSTAB + PFMG"};
  std::vector<Entry> entries;
  for (const Setting setting : search ? many_settings() : fastest) {
    const auto [outer, relax, rap, pre, post, skip] = setting;
    entries.push_back({fmt::format("{}, relax {}, rap {}, sweeps {}+{}, skip {}",
                                   outer_names.at(static_cast<int>(outer)), relax, rap, pre, post, skip),
                       [=](const System& system) { return std::make_unique<Hypre>(system, setting); }});
  }
  return entries;
}

}  // namespace fvmg::comparison
