#include "comm/communicator.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <set>
#include <stdexcept>
#include <utility>

#include "comm/group.hpp"
#include "fvmg/settings.hpp"

namespace fvmg {
namespace {

// Gives every rank the root's string or vector, whatever its length.
template <class Container>
void broadcast_all_of(Container& items, const Group& group, int root) {
  std::size_t count = items.size();
  group.broadcast(std::as_writable_bytes(std::span(&count, 1)), root);
  items.resize(count);
  group.broadcast(std::as_writable_bytes(std::span(items)), root);
}

// A text travels with its length in front, so that texts laid end to end can be parted again.
std::vector<char> packed(const std::string& text) {
  const std::size_t length = text.size();
  std::vector<char> bytes(sizeof length + length);
  std::memcpy(bytes.data(), &length, sizeof length);
  text.copy(bytes.data() + sizeof length, length);
  return bytes;
}

std::vector<std::string> unpacked(std::span<const char> bytes) {
  std::vector<std::string> texts;
  while (!bytes.empty()) {
    std::size_t length = 0;
    std::memcpy(&length, bytes.data(), sizeof length);
    texts.emplace_back(bytes.data() + sizeof length, length);
    bytes = bytes.subspan(sizeof length + length);
  }
  return texts;
}

void check_lengths(std::span<const Message> messages) {
  for (const Message& message : messages) {
    if (std::cmp_greater(message.bytes, std::numeric_limits<int>::max())) {
      throw std::length_error("a message of " + std::to_string(message.bytes) +
                              " bytes is over MPI's limit of 2 GB; use more ranks");
    }
  }
}

}  // namespace

// A process that is alone can only write to itself. As in MPI, messages arrive in the order sent.
void Group::start(std::span<const Message> receives, std::span<const Message> sends) {
  if (!std::ranges::equal(receives, sends, {}, &Message::bytes, &Message::bytes)) {
    throw std::logic_error("a rank's messages to itself do not match its receives");
  }
  for (std::size_t m = 0; m < sends.size(); ++m) {
    std::copy_n(static_cast<const char*>(sends[m].data), sends[m].bytes,
                static_cast<char*>(receives[m].data));
  }
}

struct Communicator::Meter {
  std::set<int> ranks_on_node;
  Traffic traffic;

  void count(const Message& message) {
    Traffic::Sent& sent = ranks_on_node.contains(message.rank) ? traffic.on_node : traffic.off_node;
    ++sent.messages;
    sent.bytes += static_cast<std::int64_t>(message.bytes);
  }
};

Communicator::Communicator() : group_(std::make_shared<Group>()) {}
Communicator::Communicator(std::shared_ptr<Group> group) : group_(std::move(group)) {}

int Communicator::rank() const { return group_->rank(); }
int Communicator::size() const { return group_->size(); }
Communicator Communicator::node() const { return Communicator(group_->node()); }
void Communicator::barrier() const { group_->barrier(); }
void Communicator::broadcast(std::span<std::byte> bytes) const { group_->broadcast(bytes, 0); }

// The first ranks keep their numbers, so the meter still knows which of them are on this node.
Communicator Communicator::first(int count) const {
  Communicator part(group_->first(count));
  if (rank() < count) part.meter_ = meter_;
  return part;
}

Communicator Communicator::metered() const {
  Communicator copy(group_);
  copy.meter_ = std::make_shared<Meter>();
  for (const std::string& neighbour : node().all_gather(std::to_string(rank()))) {
    copy.meter_->ranks_on_node.insert(std::stoi(neighbour));
  }
  return copy;
}

Traffic Communicator::traffic() const { return meter_ ? meter_->traffic : Traffic{}; }

// MPI_Allreduce may round differently on each rank. They would then disagree on when to stop iterating.
double Communicator::sum(double value) const {
  if (meter_) ++meter_->traffic.reductions;
  double total = group_->sum_on_rank_0(value);
  broadcast(std::as_writable_bytes(std::span(&total, 1)));
  return total;
}

// MPI_MAX may drop a NaN, so a flag travels in its place.
double Communicator::max(double value) const {
  if (meter_) ++meter_->traffic.reductions;
  std::array<double, 2> largest_and_nan = {value + 0.0, 0};  // the sum turns -0 into +0
  if (std::isnan(value)) largest_and_nan = {0, 1};
  group_->max(largest_and_nan);
  return largest_and_nan[1] > 0 ? std::numeric_limits<double>::quiet_NaN() : largest_and_nan[0];
}

std::vector<std::string> Communicator::gather(const std::string& text) const {
  return unpacked(group_->concatenate(packed(text)));
}

std::vector<std::string> Communicator::all_gather(const std::string& text) const {
  std::vector<char> bytes = group_->concatenate(packed(text));
  broadcast_all_of(bytes, *group_, 0);
  return unpacked(bytes);
}

std::string Communicator::first_text(const std::string& text) const {
  const int lowest = -static_cast<int>(max(text.empty() ? -size() : -rank()));
  if (lowest == size()) return {};
  std::string chosen = text;
  broadcast_all_of(chosen, *group_, lowest);
  return chosen;
}

void Communicator::refuse_together(const std::string& reason) const {
  if (const std::string first = first_text(reason); !first.empty()) throw InputError(first);
}

void Communicator::start(std::span<const Message> receives, std::span<const Message> sends) const {
  check_lengths(receives);
  check_lengths(sends);
  if (meter_) {
    for (const Message& message : sends) meter_->count(message);
  }
  group_->start(receives, sends);
}

void Communicator::wait() const { group_->wait(); }

}  // namespace fvmg
