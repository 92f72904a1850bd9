#include "jobs.hpp"

#include "limits.hpp"

#include <clkit/base/files.hpp>
#include <clkit/base/progress.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>
#include <cstring>
#include <filesystem>

namespace fs = std::filesystem;

namespace {

std::string made(const std::string& folder) {
  clkit::make_folder(folder);
  return folder;
}

void remove_quietly(const std::string& path) {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

std::string outcome_of(int status) {
  if (status > 128) return clkit::concat("crashed: ", strsignal(status - 128));
  return status == 0 ? "passed" : status == 77 ? "skipped" : clkit::concat("failed: exit status ", status);
}

}  // namespace

Job::Job(const std::string& folder, size_t seconds, Order order, Script script)
    : scratch_(made(folder)),
      order_(std::move(order)),
      seconds_(seconds),
      deadline_(clkit::now() + seconds),
      thread_([this, script = std::move(script)] {
        std::string outcome;
        try {
          outcome = outcome_of(script(*this));
        } catch (const std::exception& failure) {
          print(clkit::concat(failure.what(), "\n"));
          outcome = "failed";
        }
        const std::lock_guard<std::mutex> lock(mutex_);
        outcome_ = stop_reason_.empty() ? outcome : stop_reason_;
        changed_.notify_all();
      }) {}

Job::~Job() {
  stop();
  thread_.join();
  remove_quietly(scratch_.folder());
}

std::string Job::outcome() const {
  const std::lock_guard<std::mutex> lock(mutex_);
  return outcome_;
}

Job::News Job::news(size_t from) const {
  std::unique_lock<std::mutex> lock(mutex_);
  changed_.wait_for(lock, std::chrono::milliseconds(500),
                    [&] { return output_.size() > from || !outcome_.empty(); });
  return {output_.substr(std::min(from, output_.size())), outcome_};
}

Live::News Job::watch(size_t seen) {
  Live::News news = live_.watch(seen);
  if (news.version > 0) deadline_ = clkit::now() + seconds_;
  return news;
}

int Job::run(const Invocation& invocation, std::string* captured) {
  return run_program(invocation, [&](const std::string& text) {
    if (captured && captured->size() < limits::request_bytes) {
      *captured += text;
    } else {
      print(text);
    }
    if (clkit::now() > deadline_) stop_because("stopped: it ran past the time limit");
    const std::lock_guard<std::mutex> lock(mutex_);
    return stop_reason_.empty();
  });
}

void Job::print(const std::string& text) {
  std::unique_lock<std::mutex> lock(mutex_);
  const size_t room = limits::output_bytes - output_.size();
  output_.append(text, 0, room);
  changed_.notify_all();
  lock.unlock();
  if (text.size() > room)
    stop_because("stopped: it printed more than " + clkit::describe_bytes(limits::output_bytes));
}

void Job::stop_because(const std::string& reason) {
  const std::lock_guard<std::mutex> lock(mutex_);
  if (stop_reason_.empty()) stop_reason_ = reason;
}

Jobs::Jobs(size_t seconds_for_each)
    : folder_(fs::temp_directory_path() / "clkit-browser-XXXXXX"), seconds_(seconds_for_each) {
  if (!mkdtemp(folder_.data()))
    throw std::system_error(errno, std::generic_category(), "cannot make " + folder_);
  made(folder_ + "/uploads");
}

Jobs::~Jobs() {
  std::map<size_t, std::shared_ptr<Job>>().swap(jobs_);
  remove_quietly(folder_);
}

size_t Jobs::start(const Job::Order& order, const Job::Script& script) {
  const std::lock_guard<std::mutex> lock(mutex_);
  const auto is_running = [](const auto& entry) { return entry.second->running(); };
  if (static_cast<size_t>(std::count_if(jobs_.begin(), jobs_.end(), is_running)) >= limits::running_jobs) {
    throw Refusal(429,
                  clkit::concat(limits::running_jobs, " programs are running already. Stop one, or wait."));
  }
  const size_t number = jobs_.empty() ? 1 : jobs_.rbegin()->first + 1;
  // By kind, so that reading a form's options never pushes out a run's results.
  const auto is_alike = [&](const auto& entry) { return entry.second->order().kind == order.kind; };
  const auto is_spare = [&](const auto& entry) { return is_alike(entry) && !is_running(entry); };
  if (static_cast<size_t>(std::count_if(jobs_.begin(), jobs_.end(), is_alike)) >= limits::kept_jobs)
    jobs_.erase(std::find_if(jobs_.begin(), jobs_.end(), is_spare));
  jobs_[number] = std::make_shared<Job>(clkit::concat(folder_, "/", number), seconds_, order, script);
  return number;
}

std::shared_ptr<Job> Jobs::find(size_t number) const {
  const std::lock_guard<std::mutex> lock(mutex_);
  const auto found = jobs_.find(number);
  if (found == jobs_.end()) throw Refusal(404, "That run is no longer kept.");
  return found->second;
}

std::map<size_t, std::shared_ptr<Job>> Jobs::all() const {
  const std::lock_guard<std::mutex> lock(mutex_);
  return jobs_;
}

void Jobs::upload(const std::string& name, const std::string& bytes) {
  const std::lock_guard<std::mutex> lock(mutex_);
  clkit::write_file(folder_ + "/uploads/" + name, bytes);
  uploads_.erase(std::remove(uploads_.begin(), uploads_.end(), name), uploads_.end());
  uploads_.push_back(name);
  if (uploads_.size() <= limits::kept_uploads) return;
  remove_quietly(folder_ + "/uploads/" + uploads_.front());
  uploads_.erase(uploads_.begin());
}

void Jobs::copy_upload(const std::string& name, const Job& job) const {
  fs::copy_file(folder_ + "/uploads/" + name, job.scratch().folder() + "/" + name,
                fs::copy_options::overwrite_existing);
}
