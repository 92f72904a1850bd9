#include <clkit/runtime/queue/replay.hpp>

#include <clkit/runtime/debug/mode.hpp>
#include <clkit/runtime/memory/allocation.hpp>
#include <clkit/runtime/queue/queue_state.hpp>

#include <array>
#include <unordered_map>

namespace clkit::detail {

/// The commands of one call.
class Recording {
 public:
  void note_command() { ++commands_; }
  bool is_whole() const { return commands_ > 0 && commands_ == steps_.size(); }
  size_t size() const { return steps_.size(); }

  void add_launch(const Kernel& kernel, const Range& range, Span<const Argument> given) {
    std::vector<Argument> arguments(given.begin(), given.end());
    std::vector<size_t> places;  // of each among the buffers, or among the values
    std::string values;
    for (const Argument& argument : given) {
      if (argument.object && argument.kind == Argument::Kind::buffer) {
        places.push_back(add_buffer(*static_cast<const RawBuffer*>(argument.object)));
      } else if (argument.object && argument.kind != Argument::Kind::value) {
        return;
      } else {
        places.push_back(values.size());
        if (argument.object) values.append(static_cast<const char*>(argument.object), argument.type.size);
      }
    }
    steps_.emplace_back([=](const Queue& queue, const Buffers& buffers) mutable {
      for (size_t i = 0; i < arguments.size(); ++i) {
        const void*& object = arguments[i].object;
        if (object && arguments[i].kind == Argument::Kind::buffer) object = &buffers[places[i]];
        if (object && arguments[i].kind == Argument::Kind::value) object = &values[places[i]];
      }
      return queue.launch(kernel, range, {arguments.data(), arguments.size()});
    });
  }

  void add_fill(const RawBuffer& buffer, const void* value) {
    steps_.emplace_back([place = add_buffer(buffer),
                         bytes = std::string(static_cast<const char*>(value), buffer.type().size)](
                            const Queue& queue, const Buffers& buffers) {
      return queue.fill_elements(buffers[place], bytes.data());
    });
  }

  void add_copy(const RawBuffer& from, const RawBuffer& to) {
    steps_.emplace_back(
        [source = add_buffer(from), target = add_buffer(to)](const Queue& queue, const Buffers& buffers) {
          return queue.copy_elements(buffers[source], buffers[target]);
        });
  }

  /// Nothing if one of its buffers is gone.
  std::optional<Event> replay(const Queue& queue) const {
    Buffers buffers = buffers_;
    for (size_t i = 0; i < buffers.size(); ++i) {
      buffers[i].allocation_ = memory_[i].lock();
      if (!buffers[i].allocation_ && !buffers[i].empty()) return std::nullopt;
    }
    for (size_t i = 0; i + 1 < steps_.size(); ++i) steps_[i](queue, buffers);
    return steps_.back()(queue, buffers);
  }

 private:
  using Buffers = std::vector<RawBuffer>;

  size_t add_buffer(RawBuffer buffer) {
    memory_.emplace_back(std::exchange(buffer.allocation_, nullptr));
    buffers_.push_back(std::move(buffer));
    return buffers_.size() - 1;
  }

  size_t commands_ = 0;
  std::vector<std::function<Event(const Queue&, const Buffers&)>> steps_;
  Buffers buffers_;  // without their memory
  std::vector<std::weak_ptr<Allocation>> memory_;
};

struct KnownCalls {
  struct Call {
    std::string key;
    size_t tries = 0;  // at recording it, since it was last replayed
    Recording recording;
  };

  // Most calls never come again, so a first run leaves only its hash. It also sizes the scratch memory.
  std::array<size_t, 1024> hashes{};
  std::unordered_map<size_t, Call> by_hash;
  size_t size = 0;  // in calls and commands
};

namespace {

constexpr size_t most_tries = 3;
constexpr size_t most_known = 1 << 14;

std::atomic<uint64_t> generation{0};

/// While it lives, the calls within a call are not looked up.
struct OpenCall {
  OpenCall() { current = this; }
  OpenCall(const OpenCall&) = delete;
  OpenCall& operator=(const OpenCall&) = delete;
  ~OpenCall() { current = nullptr; }

  static Recording* recording() { return current && current->made ? &*current->made : nullptr; }

  static inline thread_local OpenCall* current = nullptr;
  std::optional<Recording> made;
};

}  // namespace

void add_to(CallKey& key, const RawBuffer& buffer) {
  key.add(buffer.empty() ? buffer.moved_from() : buffer.allocation().serial, buffer.byte_offset(),
          buffer.size(), buffer.type());
}

Event run_or_replay(const Queue& queue, CallKey key, const std::function<Event()>& call) {
  QueueState& state = queue.state();
  const std::unique_lock<std::recursive_mutex> lock(state.scratch_mutex, std::try_to_lock);
  if (!lock || OpenCall::current || debugging()) return call();
  if (!state.calls || state.calls->size > most_known) state.calls = std::make_shared<KnownCalls>();
  key.add(generation.load(), state.scratch_in_use);
  const size_t hash = std::hash<std::string_view>()(key.bytes());
  OpenCall open;
  if (std::exchange(state.calls->hashes[hash % state.calls->hashes.size()], hash) != hash &&
      state.calls->by_hash.count(hash) == 0)
    return call();

  const auto [place, is_new] = state.calls->by_hash.try_emplace(hash);
  KnownCalls::Call& known = place->second;
  if (known.key != key.bytes()) known = {std::string(key.bytes()), 0, {}};
  if (std::optional<Event> done = known.recording.is_whole() ? known.recording.replay(queue) : std::nullopt) {
    known.tries = 0;
    return *done;
  }
  if (known.tries++ < most_tries) open.made.emplace();
  state.calls->size += is_new;
  Event done = call();
  known.recording = open.made && open.made->is_whole() ? std::move(*open.made) : Recording();
  state.calls->size += known.recording.size();
  return done;
}

void forget_calls() { ++generation; }

void note_command() {
  if (Recording* recording = OpenCall::recording()) recording->note_command();
}

void explain_launch(const Kernel& kernel, const Range& range, Span<const Argument> arguments) {
  if (Recording* recording = OpenCall::recording()) recording->add_launch(kernel, range, arguments);
}

void explain_fill(const RawBuffer& buffer, const void* value) {
  if (Recording* recording = OpenCall::recording()) recording->add_fill(buffer, value);
}

void explain_copy(const RawBuffer& from, const RawBuffer& to) {
  if (Recording* recording = OpenCall::recording()) recording->add_copy(from, to);
}

}  // namespace clkit::detail
