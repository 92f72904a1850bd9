#pragma once

#include "live.hpp"
#include "process.hpp"
#include "tree.hpp"

#include <atomic>
#include <condition_variable>
#include <ctime>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

/// Programs that run one after the other on a thread of their own, with a scratch folder.
class Job {
 public:
  /// Runs the programs, and returns the exit status.
  using Script = std::function<int(Job&)>;

  /// What the page asked for, by which it finds the job again.
  struct Order {
    std::string kind, text;
    std::time_t time = std::time(nullptr);
  };

  struct News {
    std::string output, outcome;  // the outcome is empty while it runs
  };

  Job(const std::string& folder, size_t seconds, Order order, Script script);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  /// Stops it, and removes the folder.
  ~Job();

  const Tree& scratch() const { return scratch_; }
  const Order& order() const { return order_; }
  Live& live() { return live_; }
  /// Empty while it runs.
  std::string outcome() const;
  bool running() const { return outcome().empty(); }
  void stop() { stop_because("stopped"); }
  /// The output from this byte on. Waits a moment for some, if there is none yet.
  News news(size_t from) const;
  /// As Live::watch. A program that shows frames gets its time anew.
  Live::News watch(size_t seen);

  /// For the script. Adds the program's output to the job's, or to `captured`.
  int run(const Invocation& invocation, std::string* captured = nullptr);
  void print(const std::string& text);

 private:
  void stop_because(const std::string& reason);

  Tree scratch_;
  Order order_;
  Live live_;
  size_t seconds_;
  std::atomic<double> deadline_;
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  std::string output_, outcome_, stop_reason_;
  std::thread thread_;
};

/// The latest jobs of each kind, under a temporary folder that lasts as long as this does.
class Jobs {
 public:
  explicit Jobs(size_t seconds_for_each);
  Jobs(const Jobs&) = delete;
  Jobs& operator=(const Jobs&) = delete;
  ~Jobs();

  /// Returns the new job's number. Throws Refusal if too many are running.
  size_t start(const Job::Order& order, const Job::Script& script);
  std::shared_ptr<Job> find(size_t number) const;
  std::map<size_t, std::shared_ptr<Job>> all() const;

  /// Keeps a file for the next jobs to take. The name must be plain.
  void upload(const std::string& name, const std::string& bytes);
  void copy_upload(const std::string& name, const Job& job) const;

 private:
  std::string folder_;
  size_t seconds_;
  mutable std::mutex mutex_;
  std::map<size_t, std::shared_ptr<Job>> jobs_;
  std::vector<std::string> uploads_;  // oldest first
};
