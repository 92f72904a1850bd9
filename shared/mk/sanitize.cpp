// A plugin for Oclgrind that reports each read of memory that nothing has written. sanitize.sh compiles it.
//
// Oclgrind's own --uninitialized takes a filled buffer for unwritten, and stops at some built-in functions.

#include <oclgrind/Context.h>
#include <oclgrind/Memory.h>
#include <oclgrind/Plugin.h>
#include <oclgrind/WorkItem.h>

#include <algorithm>

namespace {

using namespace oclgrind;

class UnwrittenReads : public Plugin {
 public:
  using Plugin::Plugin;

  bool isThreadSafe() const override { return false; }
  void kernelBegin(const KernelInvocation* /*launch*/) override { reported_.clear(); }

  void memoryAllocated(const Memory* memory, size_t address, size_t size, cl_mem_flags /*flags*/,
                       const uint8_t* contents) override {
    written_[memory][memory->extractBuffer(address)].assign(size, contents != nullptr);
    // As in the debug build, a new buffer has every bit set.
    if (!contents && memory->getAddressSpace() == AddrSpaceGlobal)
      std::memset(memory->getPointer(address), 0xFF, size);
  }

  void memoryDeallocated(const Memory* memory, size_t address) override {
    Buffers& buffers = written_[memory];
    buffers.erase(memory->extractBuffer(address));
    if (buffers.empty()) written_.erase(memory);
  }

  // The host

  void hostMemoryLoad(const Memory* memory, size_t address, size_t /*size*/) override {
    last_host_load_ = memory->isAddressValid(address) ? address : 0;
  }

  /// A copy between buffers is a load and then a store from the same bytes. It leaves gaps as gaps.
  void hostMemoryStore(const Memory* memory, size_t address, size_t size, const uint8_t* source) override {
    const uint8_t* from = flags(memory, last_host_load_, size);
    uint8_t* to = flags(memory, address, size);
    if (from && to && source == memory->getPointer(last_host_load_)) {
      std::memmove(to, from, size);
    } else {
      note_write(memory, address, size);
    }
  }

  void memoryMap(const Memory* memory, size_t address, size_t offset, size_t size,
                 cl_map_flags access) override {
    if (access != CL_MAP_READ) note_write(memory, address + offset, size);
  }

  // Kernels

  void memoryLoad(const Memory* memory, const WorkItem* item, size_t address, size_t size) override {
    check_read(memory, item, address, size);
  }

  void memoryStore(const Memory* memory, const WorkItem* /*item*/, size_t address, size_t size,
                   const uint8_t* /*source*/) override {
    note_write(memory, address, size);
  }

  void memoryStore(const Memory* memory, const WorkGroup* /*group*/, size_t address, size_t size,
                   const uint8_t* /*source*/) override {
    note_write(memory, address, size);
  }

  void memoryAtomicLoad(const Memory* memory, const WorkItem* item, AtomicOp operation, size_t address,
                        size_t size) override {
    if (operation != AtomicXchg) check_read(memory, item, address, size);
  }

  void memoryAtomicStore(const Memory* memory, const WorkItem* /*item*/, AtomicOp /*operation*/,
                         size_t address, size_t size) override {
    note_write(memory, address, size);
  }

 private:
  using Buffers = std::unordered_map<size_t, std::vector<uint8_t>>;

  /// Whether each of these bytes has been written. Null for a bad access, which Oclgrind reports itself.
  uint8_t* flags(const Memory* memory, size_t address, size_t size) {
    std::vector<uint8_t>& buffer = written_[memory][memory->extractBuffer(address)];
    const size_t offset = memory->extractOffset(address);
    return size > 0 && offset + size <= buffer.size() ? &buffer[offset] : nullptr;
  }

  void note_write(const Memory* memory, size_t address, size_t size) {
    if (uint8_t* first = flags(memory, address, size)) std::fill_n(first, size, true);
  }

  /// One written byte is enough, since structs have padding, and a vector may reach past the end of the data.
  void check_read(const Memory* memory, const WorkItem* item, size_t address, size_t size) {
    const uint8_t* first = flags(memory, address, size);
    if (!first || std::find(first, first + size, true) != first + size) return;
    if (!reported_.insert(item->getCurrentInstruction()).second) return;

    const std::string space = getAddressSpaceName(memory->getAddressSpace());
    m_context->logError(("Read of " + space + " memory that nothing has written").c_str());
  }

  std::unordered_map<const Memory*, Buffers> written_;
  std::set<const llvm::Instruction*> reported_;
  size_t last_host_load_ = 0;
};

/// Never destroyed, since a context may outlive this library's statics.
auto& plugins = *new std::map<Context*, std::unique_ptr<Plugin>>;

}  // namespace

extern "C" bool initializePlugins(Context* context) {
  plugins[context] = std::make_unique<UnwrittenReads>(context);
  context->registerPlugin(plugins[context].get());
  return true;
}

extern "C" void releasePlugins(Context* context) {
  context->unregisterPlugin(plugins[context].get());
  plugins.erase(context);
}
