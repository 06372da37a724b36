// PETSc's PCMG on assembled matrices. Each level is discretised again, which keeps seven entries a row.
#include <fmt/format.h>
#include <petscksp.h>

#include <algorithm>
#include <stdexcept>

#include "contender.hpp"

namespace fvmg::comparison {
namespace {

// PETSc's own interpolation for a grid of cells is constant. Linear costs more, and converges faster.
enum class Interpolation { constant, linear };

struct Setting {
  Interpolation interpolation;
  std::string options;
};

void check(PetscErrorCode code) {
  if (code != 0) throw std::runtime_error(fmt::format("PETSc reports error {}", static_cast<int>(code)));
}

// entries(cell, add) calls add(column's cell, weight), at most 8 times, for the row of `cell`.
template <class Entries>
Mat new_matrix(const System& rows, const System& columns, Entries entries) {
  constexpr PetscInt most = 8;
  Mat matrix = nullptr;
  check(MatCreateAIJ(PETSC_COMM_WORLD, rows.slab().size(), columns.slab().size(), PETSC_DETERMINE,
                     PETSC_DETERMINE, most, nullptr, most, nullptr, &matrix));
  for_each_cell(rows.slab(), [&](Index3 cell) {
    entries(cell, [&](Index3 column, double weight) {
      check(MatSetValue(matrix, rows.number(cell), columns.number(column), weight, ADD_VALUES));
    });
  });
  check(MatAssemblyBegin(matrix, MAT_FINAL_ASSEMBLY));
  check(MatAssemblyEnd(matrix, MAT_FINAL_ASSEMBLY));
  return matrix;
}

Mat new_operator(const System& system) {
  return new_matrix(system, system, [&](Index3 cell, auto add) {
    const auto weights = system.row(cell);
    for (std::size_t entry = 0; entry < stencil.size(); ++entry) {
      if (weights[entry] != 0) add(cell + stencil[entry], weights[entry]);
    }
  });
}

Mat new_restriction(const System& fine, const System& coarse) {
  return new_matrix(coarse, fine, [](Index3 cell, auto add) {
    for_each_cell({2 * cell, 2 * cell + uniform(2)}, [&](Index3 child) { add(child, 1.0 / 8); });
  });
}

// Linear: 3/4 of the parent and 1/4 of its nearer neighbour, which beyond a wall is minus the parent.
Mat new_interpolation(const System& fine, const System& coarse, Interpolation kind) {
  return new_matrix(fine, coarse, [&](Index3 cell, auto add) {
    if (kind == Interpolation::constant) return add(halved(cell), 1);
    for_each_cell({{}, uniform(2)}, [&](Index3 corner) {
      Index3 source = halved(cell);
      double weight = 1;
      for (int axis = 0; axis < 3; ++axis) {
        const Index3 neighbour = source + along(axis, cell[axis] % 2 == 0 ? -1 : 1);
        const bool inside = coarse.cells().contains(neighbour);
        weight *= corner[axis] == 0 ? 0.75 : inside ? 0.25 : -0.25;
        if (corner[axis] == 1 && inside) source = neighbour;
      }
      add(source, weight);
    });
  });
}

class Petsc final : public Contender {
 public:
  Petsc(const System& system, const Setting& setting) : system_(system) {
    check(PetscOptionsClear(nullptr));
    check(PetscOptionsInsertString(nullptr, setting.options.c_str()));
    check(KSPCreate(PETSC_COMM_WORLD, &ksp_));
    build_levels(setting.interpolation);
    check(KSPSetNormType(ksp_, KSP_NORM_NONE));
    check(KSPSetConvergenceTest(ksp_, KSPConvergedSkip, nullptr, nullptr));
    check(KSPSetFromOptions(ksp_));
    check(KSPSetUp(ksp_));

    check(MatCreateVecs(matrices_.front(), &u_, &f_));
    PetscScalar* f = nullptr;
    check(VecGetArray(f_, &f));
    std::ranges::copy(system.f(system.slab()), f);
    check(VecRestoreArray(f_, &f));
  }
  ~Petsc() override {
    (void)KSPDestroy(&ksp_);
    (void)VecDestroy(&u_);
    (void)VecDestroy(&f_);
    for (Mat& matrix : matrices_) (void)MatDestroy(&matrix);
  }

  void plan(int iterations) override { check(KSPSetTolerances(ksp_, 0, 0, PETSC_DEFAULT, iterations)); }
  void solve() override { check(KSPSolve(ksp_, f_, u_)); }

  Values solution() const override {
    const PetscScalar* u = nullptr;
    check(VecGetArrayRead(u_, &u));
    const Values mine(u, u + system_.slab().size());
    check(VecRestoreArrayRead(u_, &u));
    return system_.assemble(system_.slab(), mine);
  }

 private:
  Mat kept(Mat matrix) { return matrices_.emplace_back(matrix); }

  // The coarsest level is 4 to 7 cells wide if the size allows, and is solved by LU.
  void build_levels(Interpolation interpolation) {
    std::vector<System> systems{system_};
    while (systems.back().n() % 2 == 0 && systems.back().n() >= 8)
      systems.push_back(systems.back().coarsened());
    const int count = static_cast<int>(systems.size());
    PC pc = nullptr;
    check(KSPGetPC(ksp_, &pc));
    check(PCSetType(pc, PCMG));
    check(PCMGSetLevels(pc, count, nullptr));
    for (int depth = 0; depth < count; ++depth) {
      const int level = count - 1 - depth;  // PETSc counts from the coarsest
      Mat matrix = kept(new_operator(systems[depth]));
      KSP smoother = nullptr;
      check(PCMGGetSmoother(pc, level, &smoother));
      check(KSPSetOperators(smoother, matrix, matrix));
      if (depth == 0) check(KSPSetOperators(ksp_, matrix, matrix));
      if (level == 0) break;
      const System &fine = systems[depth], &coarse = systems[depth + 1];
      check(PCMGSetRestriction(pc, level, kept(new_restriction(fine, coarse))));
      check(PCMGSetInterpolation(pc, level, kept(new_interpolation(fine, coarse, interpolation))));
    }
  }

  const System& system_;
  std::vector<Mat> matrices_;
  KSP ksp_ = nullptr;
  Vec f_ = nullptr, u_ = nullptr;
};

std::string smoother(const char* method, const char* preconditioner, int sweeps) {
  return fmt::format(" -mg_levels_ksp_type {} -mg_levels_pc_type {} -mg_levels_ksp_max_it {}", method,
                     preconditioner, sweeps);
}

std::vector<Setting> many_settings() {
  std::vector<Setting> settings;
  for (const Interpolation interpolation : {Interpolation::constant, Interpolation::linear}) {
    for (const char* outer :
         {"-ksp_type richardson", "-ksp_type richardson -pc_mg_type full",
          "-ksp_type richardson -pc_mg_cycle_type w", "-ksp_type cg", "-ksp_type bcgs", "-ksp_type gmres"}) {
      for (const std::string& inner :
           {smoother("richardson", "sor", 1), smoother("richardson", "sor", 2),
            smoother("richardson", "sor -mg_levels_pc_sor_omega 1.2", 1),
            smoother("richardson", "sor -mg_levels_pc_sor_local_forward", 2),
            smoother("richardson", "bjacobi", 1), smoother("chebyshev", "sor", 2),
            smoother("chebyshev", "jacobi", 2), smoother("chebyshev", "jacobi", 3),
            smoother("chebyshev -mg_levels_ksp_chebyshev_eigenvalues 0.33,2", "jacobi", 3)}) {
        settings.push_back({interpolation, outer + inner});
      }
    }
  }
  return settings;
}

}  // namespace

std::vector<Entry> petsc_entries(bool search) {
  const std::string ilu = smoother("richardson", "bjacobi", 1);
  const std::string sor = smoother("richardson", "sor -mg_levels_pc_sor_omega 1.2", 1);
  const std::vector<Setting> fastest{{Interpolation::linear, "-ksp_type cg" + ilu},
                                     {Interpolation::linear, "-ksp_type cg" + sor},
                                     {Interpolation::constant, "-ksp_type cg" + sor},
                                     {Interpolation::linear, "-ksp_type richardson -pc_mg_type full" + ilu}};
  std::vector<Entry> entries;
  for (const Setting& setting : search ? many_settings() : fastest) {
    const char* kind = setting.interpolation == Interpolation::linear ? "linear" : "constant";
    entries.push_back({fmt::format("{} interpolation, {}", kind, setting.options),
                       [=](const System& system) { return std::make_unique<Petsc>(system, setting); }});
  }
  return entries;
}

}  // namespace fvmg::comparison
