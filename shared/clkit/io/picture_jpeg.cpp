// A JPEG file has no checksums, and stb fills in whatever is missing from it. But its codes can be counted:
// they must last for as many blocks as the picture has. The format is ITU-T T.81, annexes B, F and G.
#include <clkit/base/shape.hpp>
#include <clkit/io/picture_formats.hpp>

#include <algorithm>
#include <array>

namespace clkit::detail {
namespace {

enum Marker {
  baseline_frame = 0xc0,
  progressive_frame = 0xc2,
  huffman_tables = 0xc4,
  first_restart = 0xd0,
  end_of_image = 0xd9,
  start_of_scan = 0xda,
  restart_interval = 0xdd,
  exif_or_xmp = 0xe1,
};

void require(bool condition, const char* fault) {
  if (!condition) throw InputError(std::string("the file is damaged: ") + fault);
}

struct Code {
  uint8_t length, symbol;
};
/// For each 16 bits, the code that they start with.
using HuffmanTable = std::vector<Code>;

/// The coded bits between two markers.
class Bits {
 public:
  /// Leaves `position` at the next marker. On the way, 0xff 0x00 stands for 0xff.
  Bits(std::string_view file, size_t& position) {
    for (; position + 1 < file.size(); ++position) {
      const char byte = file[position];
      if (byte == '\xff' && file[position + 1] == '\xff') continue;
      if (byte == '\xff' && file[position + 1] != 0) return;
      bytes_ += byte;
      if (byte == '\xff') ++position;
    }
    throw CutShort();
  }

  uint32_t take(int count) {
    const uint32_t value = peek() >> (16 - count);
    used_ += count;
    require(used_ <= 8 * bytes_.size(), "some of its pixels are missing");
    return value;
  }

  int decode(const HuffmanTable& table) {
    require(peek() < table.size(), "it has a code that no Huffman table explains");
    const Code code = table[peek()];
    take(code.length);
    return code.symbol;
  }

 private:
  uint32_t peek() const { return number_at(bytes_, used_ / 8, 3) >> (8 - used_ % 8) & 0xffff; }

  std::string bytes_;
  size_t used_ = 0;
};

struct Component {
  uint32_t id, across, down;  // its blocks in each unit of an interleaved scan
  const HuffmanTable *dc = nullptr, *ac = nullptr;
  bool has_dc = false;
  std::vector<uint64_t> nonzero{};  // for each block, the coefficients that scans have set so far
};

/// Steps over the blocks of one scan, which holds the coefficients `first` to `last`.
struct Scan {
  int first, last;
  bool refines;            // it adds a bit to coefficients that earlier scans began
  uint32_t empty_run = 0;  // blocks to come that have no new coefficient

  void skip_block(Bits& bits, const Component& component, uint64_t& nonzero) {
    if (first == 0) {
      const int size = refines ? 1 : bits.decode(*component.dc);
      require(size < 16, "a coefficient is too large");
      bits.take(size);
    }
    int index = std::max(first, 1);
    while (index <= last && empty_run == 0) {
      const int symbol = bits.decode(*component.ac), zeros = symbol >> 4, size = symbol & 15;
      if (size == 0 && zeros < 15) {
        empty_run = (1 << zeros) + bits.take(zeros);
        break;
      }
      bits.take(size);
      index = refines ? skip_corrections(bits, nonzero, index, zeros) : index + zeros;
      require(size == 0 || index <= last, "a block has too many coefficients");
      if (size > 0) nonzero |= uint64_t{1} << index;
      ++index;
    }
    if (empty_run == 0) return;
    if (refines) skip_corrections(bits, nonzero, index, 64);
    --empty_run;
  }

  /// Passes this many zeros, and a bit for each other coefficient on the way. Returns the next zero.
  int skip_corrections(Bits& bits, uint64_t nonzero, int index, int zeros) const {
    for (; index <= last; ++index) {
      if (nonzero >> index & 1) {
        bits.take(1);
      } else if (zeros-- == 0) {
        break;
      }
    }
    return index;
  }
};

class Checker {
 public:
  explicit Checker(std::string_view file) : file_(file) {}

  Orientation check() {
    Orientation orientation = 0;
    for (int marker = next_marker(); marker != end_of_image; marker = next_marker()) {
      if (marker >> 3 == first_restart >> 3) continue;
      const size_t length = number_at(file_, position_, 2);
      if (position_ + std::max<size_t>(length, 2) > file_.size()) throw CutShort();
      require(length >= 2, "a segment has no length");
      const std::string_view segment = file_.substr(position_ + 2, length - 2);
      position_ += length;

      if (marker == huffman_tables) {
        read_tables(segment);
      } else if (marker == restart_interval) {
        interval_ = number_at(segment, 0, 2);
      } else if (marker == exif_or_xmp && segment.substr(0, exif_signature.size()) == exif_signature) {
        if (orientation == 0) orientation = exif_orientation(segment);
      } else if (marker == start_of_scan) {
        check_scan(segment);
      } else if (marker >> 4 == baseline_frame >> 4) {
        read_frame(marker, segment);
      }
    }
    require(std::all_of(components_.begin(), components_.end(), [](const Component& c) { return c.has_dc; }),
            "some of its pixels are missing");
    return orientation;
  }

 private:
  /// Some cameras leave stray bytes before a marker.
  int next_marker() {
    const Bits stray(file_, position_);
    position_ += 2;
    return number_at(file_, position_ - 1, 1);
  }

  void read_frame(int marker, std::string_view segment) {
    if (marker > progressive_frame || number_at(segment, 0, 1) != 8)
      throw InputError("a JPEG file that is lossless, arithmetic-coded or 12 bits deep cannot be read");
    progressive_ = marker == progressive_frame;
    height_ = number_at(segment, 1, 2);
    width_ = number_at(segment, 3, 2);
    require_picture_size(width_, height_);
    const size_t count = number_at(segment, 5, 1);
    require(components_.empty() && count >= 1 && count <= 4, "its frame header is wrong");
    for (size_t i = 0; i < count; ++i) {
      const uint32_t sampling = number_at(segment, 7 + 3 * i, 1);
      components_.push_back({number_at(segment, 6 + 3 * i, 1), sampling >> 4, sampling & 15});
      most_across_ = std::max(most_across_, components_.back().across);
      most_down_ = std::max(most_down_, components_.back().down);
    }
  }

  /// A table lists its symbols by the length of their codes, and the codes count up in that order.
  void read_tables(std::string_view segment) {
    for (size_t start = 0, next = 0; start < segment.size(); start = next) {
      const uint32_t name = number_at(segment, start, 1);
      HuffmanTable& table = tables_[name >> 4 & 1][name & 3];
      table.clear();
      next = start + 17;
      for (uint8_t length = 1; length <= 16; ++length) {
        for (uint32_t left = number_at(segment, start + length, 1); left > 0; --left) {
          const uint8_t symbol = number_at(segment, next++, 1);
          table.insert(table.end(), 1 << (16 - length), Code{length, symbol});
          require(table.size() <= 1 << 16 && next <= start + 17 + 256, "a Huffman table has too many codes");
        }
      }
    }
  }

  Component& choose_component(uint32_t id, uint32_t tables) {
    const auto found =
        std::find_if(components_.begin(), components_.end(), [&](const Component& c) { return c.id == id; });
    require(found != components_.end(), "a scan names no channel of the picture");
    found->dc = &tables_[0][tables >> 4 & 3];
    found->ac = &tables_[1][tables & 3];
    return *found;
  }

  void check_scan(std::string_view header) {
    const auto byte = [&](size_t offset) -> int { return number_at(header, offset, 1); };
    const size_t count = byte(0);
    Scan scan = progressive_ ? Scan{byte(1 + 2 * count), byte(2 + 2 * count), byte(3 + 2 * count) >= 16}
                             : Scan{0, 63, false};
    require(count >= 1 && scan.first <= scan.last && scan.last < 64, "a scan's header is wrong");

    // Several channels are interleaved, in units of some blocks of each. One alone goes block by block.
    std::vector<Component*> unit;
    for (size_t i = 0; i < count; ++i) {
      Component& component = choose_component(byte(1 + 2 * i), byte(2 + 2 * i));
      component.has_dc |= scan.first == 0;
      unit.insert(unit.end(), count == 1 ? 1 : component.across * component.down, &component);
    }
    const size_t units = divide_up(width_ * (count == 1 ? unit[0]->across : 1), 8 * most_across_) *
                         divide_up(height_ * (count == 1 ? unit[0]->down : 1), 8 * most_down_);
    for (Component* component : unit) component->nonzero.resize(std::max(units, component->nonzero.size()));

    const size_t interval = interval_ > 0 ? interval_ : units;
    for (size_t start = 0; start < units; start += interval) {
      if (start > 0) {
        const int expected = first_restart + (start / interval - 1) % 8;
        require(next_marker() == expected, "some of its pixels are missing");
      }
      Bits bits(file_, position_);
      scan.empty_run = 0;
      for (size_t number = start; number < std::min(start + interval, units); ++number) {
        for (Component* component : unit) scan.skip_block(bits, *component, component->nonzero[number]);
      }
    }
  }

  std::string_view file_;
  size_t position_ = 2, width_ = 0, height_ = 0, interval_ = 0;
  uint32_t most_across_ = 1, most_down_ = 1;
  bool progressive_ = false;
  std::vector<Component> components_;
  std::array<HuffmanTable, 4> tables_[2];  // for the first coefficient, and for the others
};

}  // namespace

Orientation check_jpeg(std::string_view bytes) { return Checker(bytes).check(); }

}  // namespace clkit::detail
