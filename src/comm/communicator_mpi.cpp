#include <numeric>
#include <utility>

#include "comm/group.hpp"
#include "comm/mpi_check.hpp"
#include "fvmg/settings.hpp"

namespace fvmg {
namespace {

int mpi_count(std::size_t count) {
  if (!std::in_range<int>(count)) throw std::length_error("MPI cannot count 2 GB or more");
  return static_cast<int>(count);
}

class MpiGroup final : public Group {
 public:
  // Takes ownership of `comm`.
  explicit MpiGroup(MPI_Comm comm) : comm_(comm) {
    FVMG_MPI(MPI_Comm_set_errhandler(comm_, MPI_ERRORS_RETURN));
    FVMG_MPI(MPI_Comm_rank(comm_, &rank_));
    FVMG_MPI(MPI_Comm_size(comm_, &size_));
  }
  MpiGroup(const MpiGroup&) = delete;
  MpiGroup& operator=(const MpiGroup&) = delete;
  // A caller's solver may outlive MPI_Finalize, which has then freed the communicator.
  ~MpiGroup() override {
    if (mpi_running()) MPI_Comm_free(&comm_);
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  std::shared_ptr<Group> first(int count) const override {
    if (count <= 1) return std::make_shared<Group>();
    MPI_Comm part = MPI_COMM_NULL;
    if (count >= size_) {
      FVMG_MPI(MPI_Comm_dup(comm_, &part));  // cheaper than a split, which sorts all the ranks
    } else {
      FVMG_MPI(MPI_Comm_split(comm_, rank_ < count ? 0 : MPI_UNDEFINED, rank_, &part));
    }
    if (part == MPI_COMM_NULL) return std::make_shared<Group>();
    return std::make_shared<MpiGroup>(part);
  }

  std::shared_ptr<Group> node() const override {
    MPI_Comm part = MPI_COMM_NULL;
    FVMG_MPI(MPI_Comm_split_type(comm_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &part));
    return std::make_shared<MpiGroup>(part);
  }

  double sum_on_rank_0(double value) const override {
    double total = 0;
    FVMG_MPI(MPI_Reduce(&value, &total, 1, MPI_DOUBLE, MPI_SUM, 0, comm_));
    return total;
  }

  void max(std::span<double> values) const override {
    FVMG_MPI(
        MPI_Allreduce(MPI_IN_PLACE, values.data(), mpi_count(values.size()), MPI_DOUBLE, MPI_MAX, comm_));
  }

  void barrier() const override { FVMG_MPI(MPI_Barrier(comm_)); }

  void broadcast(std::span<std::byte> bytes, int root) const override {
    FVMG_MPI(MPI_Bcast(bytes.data(), mpi_count(bytes.size()), MPI_BYTE, root, comm_));
  }

  std::vector<char> concatenate(std::span<const char> bytes) const override {
    const int count = mpi_count(bytes.size());
    std::vector<int> counts(rank_ == 0 ? size_ : 0), offsets(counts.size());
    FVMG_MPI(MPI_Gather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, 0, comm_));
    std::vector<char> all(mpi_count(std::accumulate(counts.begin(), counts.end(), std::size_t{0})));
    std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), 0);
    FVMG_MPI(MPI_Gatherv(bytes.data(), count, MPI_CHAR, all.data(), counts.data(), offsets.data(), MPI_CHAR,
                         0, comm_));
    return all;
  }

  // Messages between two ranks arrive in the order sent, so one tag serves every exchange.
  void start(std::span<const Message> receives, std::span<const Message> sends) override {
    if (!requests_.empty()) throw std::logic_error("an exchange started before the last one had finished");
    for (const Message& m : receives) {
      FVMG_MPI(MPI_Irecv(m.data, mpi_count(m.bytes), MPI_BYTE, m.rank, 0, comm_, &requests_.emplace_back()));
    }
    for (const Message& m : sends) {
      FVMG_MPI(MPI_Isend(m.data, mpi_count(m.bytes), MPI_BYTE, m.rank, 0, comm_, &requests_.emplace_back()));
    }
  }

  void wait() override {
    FVMG_MPI(MPI_Waitall(mpi_count(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE));
    requests_.clear();
  }

 private:
  MPI_Comm comm_;
  int rank_ = 0, size_ = 1;
  std::vector<MPI_Request> requests_;
};

}  // namespace

Communicator Communicator::from_handle(int handle) {
  if (!mpi_running()) throw InputError("an MPI communicator was given, but MPI is not running");
  MPI_Comm copy = MPI_COMM_NULL;
  FVMG_MPI(MPI_Comm_dup(MPI_Comm_f2c(handle), &copy));
  return Communicator(std::make_shared<MpiGroup>(copy));
}

}  // namespace fvmg
