#include "comm/exchange.hpp"

#include <cstring>

namespace fvmg {

template <class T>
Exchange<T>::Port::Port(const Packing& packing, Backend& owner, bool via_host, int rank)
    : backend(owner),
      copies(owner, packing.copies),
      bytes(packing.size * sizeof(T)),
      staged(owner.is_gpu() && via_host) {
  if (bytes == 0) return;
  buffer = Array<T>(owner, packing.size);
  wire = staged ? Array<T>(owner.allocate_pinned(bytes)) : buffer;
  for (const Parcel& parcel : packing.parcels) {
    const Message message{parcel.rank, wire.data() + parcel.offset, parcel.size * sizeof(T)};
    (parcel.rank == rank ? own : messages.emplace_back()) = message;
  }
}

template <class T>
Exchange<T>::Exchange(const Route& route, RowPadding padding, Backend& from, Backend& to,
                      const Network& network)
    : Exchange(route.to.domain().n, plan_copies(route, network.ranks.rank(), padding, &from != &to), from, to,
               network) {}

template <class T>
Exchange<T>::Exchange(Index3 level, const CopyPlan& plan, Backend& from, Backend& to, const Network& network)
    : level_(level),
      ranks_(network.ranks),
      local_(from, plan.local),
      local_after_handover_(from, plan.local_after_handover),
      sends_(plan.sends, from, &from != &to || !network.reads_gpu_memory, ranks_.rank()),
      receives_(plan.receives, to, &from != &to || !network.reads_gpu_memory, ranks_.rank()) {}

template <class T>
void Exchange<T>::begin(Field<T> from, Field<T> to, bool after_handover) {
  Backend& source = sends_.backend;
  source.at_level(level_);
  destination_ = to;
  if (sends_.bytes > 0) {
    source.run(CopyCells<T>{sends_.copies.parts(), from, sends_.field()});
    if (sends_.staged) source.copy(sends_.wire.data(), sends_.buffer.data(), sends_.bytes);
  }
  if (packs() && source.is_gpu()) {
    source.mark();
  } else if (packs()) {
    receives_.backend.wait();  // a GPU may still be reading what arrived last time
    ranks_.start(receives_.messages, sends_.messages);
  }
  const Parts<Copy>& local = (after_handover ? local_after_handover_ : local_).parts();
  if (local.count > 0) source.run(CopyCells<T>{local, from, to});
}

template <class T>
void Exchange<T>::finish() {
  if (!packs()) return;
  sends_.backend.at_level(level_);
  // Only now does the host wait for a GPU to pack, so that the GPU has other work during the messages.
  sends_.backend.wait_for_mark();
  if (sends_.backend.is_gpu()) ranks_.start(receives_.messages, sends_.messages);
  if (sends_.own.bytes > 0) std::memcpy(receives_.own.data, sends_.own.data, sends_.own.bytes);
  ranks_.wait();
  if (receives_.bytes == 0) return;
  if (receives_.staged)
    receives_.backend.copy(receives_.buffer.data(), receives_.wire.data(), receives_.bytes);
  receives_.backend.run(CopyCells<T>{receives_.copies.parts(), receives_.field(), destination_});
}

template class Exchange<float>;
template class Exchange<double>;

}  // namespace fvmg
