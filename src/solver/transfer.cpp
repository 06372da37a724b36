#include "solver/transfer.hpp"

#include <algorithm>

namespace fvmg {

// Going down, one layer beyond the walls comes too: it holds beta on the last face.
template <class T>
Transfer<T>::Staging::Staging(Level<T>& fine, Level<T>& coarse, const Decomposition& blocks)
    : layout(blocks, fine.network.ranks.rank(), fine.plan.padding),
      reds(fine.backend, layout.colour_size()),
      blacks(fine.backend, layout.colour_size()),
      down({blocks, coarse.plan.decomposition, 0, 1}, fine.plan.padding, fine.backend, coarse.backend,
           fine.network),
      up({coarse.plan.decomposition, blocks, fine.order / 2, fine.order / 2}, fine.plan.padding,
         coarse.backend, fine.backend, fine.network) {}

template <class T>
Transfer<T>::Transfer(Level<T>& fine, Level<T>& coarse) : fine_(fine), coarse_(coarse) {
  const Decomposition blocks = fine.plan.decomposition.coarsened({});
  const bool direct = &fine.backend == &coarse.backend && blocks.same_blocks(coarse.plan.decomposition) &&
                      fine.network.ranks.max(fine.layout.nests_in(coarse.layout) ? 0 : 1) == 0;
  if (!direct) staging_.emplace(fine, coarse, blocks);
  cover_ = Cover(fine.backend, fine.layout,
                 fine.layout.patches_over(direct ? coarse.layout : staging_->layout), fine.overlaps);
}

template <class T>
template <class Write>
void Transfer<T>::send_down(Field<T> to, Write write) {
  write(staging_ ? staging_->field() : to);
  if (staging_) staging_->down(staging_->field(), to);
}

template <class T>
void Transfer<T>::restrict(Field<T> from, Field<T> to, Slot slot) {
  send_down(to, [&](Field<T> under) { fine_.run(Restrict<T>{{cover_.whole.parts()}, from, under, slot}); });
}

template <class T>
void Transfer<T>::pose_coarse_problem() {
  // Where neither level has ghosts, one operation does both.
  const bool together = fine_.plan.assembled && coarse_.plan.assembled && !staging_;
  send_down(coarse_.f, [&](Field<T> under) {
    if (fine_.plan.assembled) {
      return fine_.run(SparseRestrictResidual<T>{{cover_.whole.parts()},
                                                 fine_.view.rows,
                                                 fine_.u,
                                                 fine_.f,
                                                 under,
                                                 together ? coarse_.u : Field<T>{}});
    }
    fine_.with_ghosts(cover_, Ghosts::for_one_sweep, [&](const Parts<Patch>& parts, bool /*last*/) {
      with_order(fine_.order, [&](auto Order) {
        fine_.run(RestrictResidual<T, Order()>{{parts}, fine_.view.matrix, fine_.u, fine_.f, under});
      });
    });
  });
  coarse_.rhs_changed();
  if (!together) coarse_.fill(coarse_.u, 0);
}

template <class T>
template <int Degree>
void Transfer<T>::interpolate(bool add) {
  if (fine_.plan.assembled && !staging_) {
    return fine_.run(FoldedInterpolate<T, Degree>{cover_.whole.parts(), coarse_.wall_map(Degree), coarse_.u,
                                                  fine_.u, add});
  }
  coarse_.run(coarse_.interpolation_walls(coarse_.u, Degree));
  if (staging_) {
    staging_->up(coarse_.u, staging_->field());
  } else {
    coarse_.exchange(coarse_.u);
  }
  // Long runs save arithmetic, but a small level needs all its cells side by side to fill a GPU.
  const int run = static_cast<int>(std::clamp<std::int64_t>(fine_.layout.block().size() >> 20, 1, 8));
  fine_.run(Interpolate<T, Degree>{{cover_.whole.parts()},
                                   staging_ ? staging_->field() : coarse_.u,
                                   fine_.u,
                                   add,
                                   fine_.walls(fine_.u),
                                   fine_.wall_row_faces.parts(),
                                   fine_.handover(),
                                   fine_.plan.tiled,
                                   run});
  fine_.handed_over(fine_.u);
}

template <class T>
void Transfer<T>::add_correction() {
  interpolate<2>(true);
}

template <>
void Transfer<double>::interpolate_solution() {
  with_order(fine_.order, [&](auto Order) { interpolate<Order()>(false); });
}

template <>
void Transfer<double>::restrict_beta(int axis) {
  send_down(coarse_.view.matrix.beta(axis), [&](Field<double> under) {
    fine_.run(RestrictFaces{{cover_.whole.parts(), along(axis)},
                            fine_.view.matrix.beta(axis),
                            under,
                            coarse_.layout.domain().n[axis]});
  });
}

template class Transfer<float>;
template class Transfer<double>;

}  // namespace fvmg
