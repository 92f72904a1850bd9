// A pass for each digit, lowest first, moves the keys between the user's buffer and a spare one.

#include <clkit/algo/sort/sort.hpp>

#include <clkit/algo/reduce/pieces.hpp>
#include <clkit/algo/scan/scan.hpp>

namespace clkit::detail {
namespace {

const TuningTable keys_table{
    "sort",
    "clkit/algo/sort/",
    {{"hopper", "sort_nvidia.cl",
      "GROUP=384 BYTES=128 DIGIT_BITS=8 WINDOW=4 COUNT_GROUP=768 COUNT_GROUPS=1 COUNT_KIB=128"},
     {"volta", "sort_nvidia.cl",
      "GROUP=256 BYTES=96 DIGIT_BITS=8 WINDOW=4 COUNT_GROUP=512 COUNT_GROUPS=2 COUNT_KIB=32"},
     {"cpu", "sort_cpu.cl", "GROUP=1 BYTES=1048576 DIGIT_BITS=8"},
     {"portable", "sort_portable.cl", "GROUP=128 BYTES=64 DIGIT_BITS=4"}}};

const TuningTable pairs_table{
    "sort-pairs",
    "clkit/algo/sort/",
    {{"hopper", "sort_nvidia.cl",
      "GROUP=384 BYTES=224 DIGIT_BITS=8 WINDOW=4 COUNT_GROUP=768 COUNT_GROUPS=1 COUNT_KIB=128"},
     {"volta", "sort_nvidia.cl",
      "GROUP=256 BYTES=96 DIGIT_BITS=8 WINDOW=4 COUNT_GROUP=512 COUNT_GROUPS=2 COUNT_KIB=32"},
     {"cpu", "sort_cpu.cl", "GROUP=1 BYTES=1048576 DIGIT_BITS=8"},
     {"portable", "sort_portable.cl", "GROUP=128 BYTES=128 DIGIT_BITS=4"}}};

// Places in the output are uints if that leaves two bits free, for the status of a look-back.
constexpr size_t most_for_narrow_places = (size_t{1} << 30) - (1 << 20);

/// Keys and values as unsigned integers. Without values, `values` is an empty buffer.
struct Arrays {
  RawBuffer keys, values;
};

/// What is flipped in a key's bits so that they ascend as an unsigned integer.
uint64_t flipped_bits(ElementType key, SortOrder order) {
  const uint64_t sign = uint64_t{1} << (8 * key.size - 1), all = sign | (sign - 1);
  return (key.is_signed_integer() ? sign : 0) ^ (order == SortOrder::descending ? all : 0);
}

unsigned bits_to_sort(const char* algorithm, ElementType key, unsigned key_bits) {
  const unsigned all = 8 * key.size;
  if (key_bits == 0 || key_bits == all) return all;
  if (key_bits < all && key == unsigned_type(key.size)) return key_bits;
  throw Error(concat(algorithm, ": key_bits is ", key_bits, ", but ",
                     key_bits > all ? concat("a key has only ", all, " bits") : "the keys are not unsigned"),
              CL_INVALID_VALUE);
}

class Sorter {
 public:
  Sorter(const Queue& queue, ElementType key, const Arrays& arrays, uint64_t flip, unsigned bits)
      : queue_(queue),
        workspace_(queue),
        n_(arrays.keys.size()),
        flip_(flip),
        bits_(bits),
        place_(unsigned_type(n_ <= most_for_narrow_places ? 4 : 8)),
        value_bytes_(arrays.values.bytes() / n_),
        program_(tuned_program(queue.device(), value_bytes_ ? pairs_table : keys_table,
                               {{"KEY_BYTES", key.size},
                                {"FLOATING", key.is_floating()},
                                {"VALUE_BYTES", value_bytes_},
                                {"CLKIT_VALUE", place_.name()}})),
        pieces_(program_, n_, key.size + value_bytes_),
        digit_bits_(program_["DIGIT_BITS"]),
        passes_(divide_up(bits, digit_bits_)),
        from_(arrays),
        to_{workspace_.take(arrays.keys.type(), n_),
            workspace_.take(arrays.values.type(), arrays.values.size())} {}

  Event run() {
    Event event = looks_back(program_) ? sweep_once_for_each_digit() : count_and_move_each_digit();
    if (passes_ % 2 == 0) return event;
    const auto copy = [&](const RawBuffer& from, const RawBuffer& to) {
      return queue_.copy(Buffer<uint32_t>(from), Buffer<uint32_t>(to));
    };
    if (value_bytes_) copy(from_.values, to_.values);
    return copy(from_.keys, to_.keys);
  }

 private:
  template <class... Rest>
  Event run_on_keys(const char* kernel, const Range& range, const Rest&... rest) const {
    return queue_.run(program_.kernel(kernel), range, from_.keys.whole(), from_.keys.offset(), n_, flip_,
                      bits_, rest...);
  }

  template <class... Rest>
  Event move_keys(size_t pass, const Rest&... rest) {
    Event event = run_on_keys("move_keys", pieces_.range, pass, to_.keys.whole(), to_.keys.offset(),
                              from_.values.whole(), from_.values.offset(), to_.values.whole(),
                              to_.values.offset(), rest...);
    std::swap(from_, to_);
    return event;
  }

  /// Scanned digit by digit, the pieces' counts say where each piece's keys of each digit go.
  Event count_and_move_each_digit() {
    const RawBuffer places = workspace_.take(place_, pieces_.count << digit_bits_);
    Event event;
    for (size_t pass = 0; pass < passes_; ++pass) {
      run_on_keys("count_digits", pieces_.range, pass, places.whole());
      scan(queue_, Scan::exclusive, places, places, {});
      event = move_keys(pass, places.whole());
    }
    return event;
  }

  /// One read counts the digits of all passes. In each pass, a piece learns its places by look-back.
  Event sweep_once_for_each_digit() {
    const size_t counters = from_.keys.type().size << digit_bits_, tickets = size_t{1} << digit_bits_;
    const RawBuffer ledger = workspace_.take(place_, counters + tickets + (pieces_.count << digit_bits_));
    queue_.fill(Buffer<uint32_t>(ledger), 0);

    const size_t group = program_["COUNT_GROUP"];
    const size_t groups =
        std::min(pieces_.count, program_["COUNT_GROUPS"] * queue_.device().info().compute_units);
    run_on_keys("count_all_digits", Range{groups * group}.groups(group), ledger.whole());
    Event event;
    for (size_t pass = 0; pass < passes_; ++pass) event = move_keys(pass, ledger.whole());
    return event;
  }

  const Queue& queue_;
  Workspace workspace_;
  size_t n_;
  uint64_t flip_;
  unsigned bits_;
  ElementType place_;
  size_t value_bytes_;
  const TunedProgram& program_;
  Pieces pieces_;
  size_t digit_bits_, passes_;
  Arrays from_, to_;
};

}  // namespace

Event sort(const Queue& queue, const RawBuffer& keys, const RawBuffer* values, const SortOptions& options) {
  const char* name = values ? "sort_by_key" : "sort";
  const unsigned bits = bits_to_sort(name, keys.type(), options.key_bits);
  if (values) {
    require_size(name, "values", *values, keys.size());
    require_apart(name, "keys and values", keys, *values);
  }
  if (keys.size() < 2) return {};

  const auto as_unsigned = [](const RawBuffer& buffer) {
    return buffer.as(unsigned_type(buffer.type().size));
  };
  const Arrays arrays{as_unsigned(keys), values ? as_unsigned(*values) : Buffer<uint32_t>(queue.device(), 0)};
  return Sorter(queue, keys.type(), arrays, flipped_bits(keys.type(), options.order), bits).run();
}

}  // namespace clkit::detail
