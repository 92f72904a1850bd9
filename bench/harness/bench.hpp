// Times the library beside its peers. docs/performance.md describes the method.
#pragma once

#include "draw.hpp"

#include <clkit/sample.hpp>

#include <functional>

namespace bench {

/// One way to solve a problem, with its data in place.
struct Contender {
  std::function<void()> run;              // one whole call, which need not wait
  std::function<void()> wait;             // for all calls so far; empty if `run` waits
  std::function<clkit::Verdict()> check;  // of the last call's result
  std::function<void()> restore = {};     // before each call and outside its time, if it destroys its input
};

/// The devices beside which a peer is a fair comparison.
enum class Runs { on_nvidia, on_cpu, on_any };

/// A peer's source file defines one of these for each kind of problem that it solves. `make` may
/// return {} for a problem that the peer cannot solve.
template <class Problem>
struct Peer {
  using Make = std::function<Contender(const Problem&, const clkit::Queue&)>;

  Peer(const char* label, Runs devices, Make factory) : name(label), runs(devices), make(std::move(factory)) {
    all().push_back(this);
  }

  static std::vector<const Peer*>& all() {
    static std::vector<const Peer*> peers;
    return peers;
  }

  const char* name;
  Runs runs;
  Make make;
};

/// The same with a function for each of several kinds, such as for each element type.
template <class... Problems>
struct Peers : Peer<Problems>... {
  Peers(const char* label, Runs devices, Contender (*... factories)(const Problems&, const clkit::Queue&))
      : Peer<Problems>(label, devices, factories)... {}
};

/// The one of two functions that suits T.
template <class T, class ForFloat, class ForDouble>
auto pick(ForFloat for_float, ForDouble for_double) {
  return std::get<std::is_same_v<T, double>>(std::pair(for_float, for_double));
}

/// A shape's name in a sweep: "gemv/float 100x3".
template <class T>
std::string shape_name(const std::string& family, const clkit::Shape& sides, const std::string& remark = "") {
  const std::string type = std::is_same_v<T, clkit::bfloat16> ? "bfloat16" : clkit::element_type<T>.name();
  return clkit::concat(family, "/", type, remark, " ", clkit::join(sides, "x"));
}

/// How the cases "name/a", "name/b" and so on become the case "name".
enum class Summary { geometric_mean, worst };

class Bench {
 public:
  Bench(int argc, char** argv);
  ~Bench();

  const clkit::Queue& queue() const;
  const clkit::Device& device() const { return queue().device(); }
  clkit::Random& random();

  bool quick() const;
  /// The size for --quick, for a CPU or a board, or for a large GPU.
  size_t size(clkit::Sizes sizes) const;
  /// Whether --only and --sweep leave this case in. Ask before making its data.
  bool wants(const std::string& name) const;

  /// The size of a drawn array: from 1 KiB to 512 MiB on a large GPU, or 128 MiB elsewhere.
  template <class T>
  double elements(const Draw& draw) const {
    return draw.size(1 << 10, size({1 << 16, 1 << 27, 1 << 29})) / sizeof(T);
  }
  bool draws_double(Draw& draw) const { return draw.choice(2) && device().info().has_fp64; }

  /// With --sweep, calls the function for each shape, and sums up the cases "family/...".
  void sweep(const std::string& family, const std::function<void(Draw&)>& compare_one);

  /// Checks the library and each peer of this kind of problem, then times them in turns.
  template <class Problem>
  void compare(const std::string& name, const clkit::Work& work, const Problem& problem,
               const Contender& ours) {
    std::vector<NamedContender> peers;
    for (const bool is_native : {true, false}) {
      for (const Peer<Problem>* peer : Peer<Problem>::all()) {
        if ((peer->runs != Runs::on_any) == is_native && admits(peer->name, peer->runs))
          peers.emplace_back(peer->name,
                             prepare(name, peer->name, [&] { return peer->make(problem, queue()); }));
      }
      if (sweeps() && !peers.empty()) break;  // the others are slower, and compile for each shape
    }
    race(name, work, ours, peers);
  }

  void summarise(const std::string& name, Summary summary);

  /// Writes the CSV, and returns the exit status: 1 if a result of the library's was wrong.
  int finish();

 private:
  using NamedContender = std::pair<std::string, Contender>;

  bool sweeps() const;
  bool admits(const std::string& peer, Runs runs) const;
  /// A peer that cannot take the problem says so and stays out, as cuSOLVER does with millions of rows.
  Contender prepare(const std::string& name, const std::string& peer, const std::function<Contender()>& make);
  void race(const std::string& name, const clkit::Work& work, const Contender& ours,
            const std::vector<NamedContender>& peers);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace bench
