#include <clkit/sample/viewer.hpp>

#include <clkit/base/files.hpp>
#include <clkit/sample/live/exchange.hpp>
#include <clkit/sample/live/kernel_watch.hpp>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <thread>

namespace clkit {
namespace {

constexpr double frame_seconds = 1.0 / 60, idle_seconds = 0.05, status_seconds = 0.5;
constexpr size_t longest_error = 16'000;

double scale_to_fit(const Pixels& picture, double width, double height) {
  return std::min(width / picture.width, height / picture.height);
}

/// A picture that is larger than a screen is shrunk on the device.
double shown_scale(const Pixels& picture) { return std::min(scale_to_fit(picture, 1920, 1280), 1.0); }

double value_of(const Option& option) { return std::strtod(option.value().c_str(), nullptr); }

std::unique_ptr<detail::Screen> open_window(detail::Exchange& exchange) try {
  std::unique_ptr<detail::Screen> window(
      clkit_open_window ? clkit_open_window(exchange, program_invocation_short_name) : nullptr);
  if (!window) {
    throw InputError(
        "this program was built without SDL2. Install libsdl2-dev, and say `USES := window` in its Makefile");
  }
  return window;
} catch (const InputError& cause) {
  throw InputError(concat("--window: ", cause.what(),
                          ". The browser needs no display: run `make browse`, and choose Live."));
}

/// Frames, and the time until their kernels had finished.
struct Tally {
  std::string describe(bool with_rate) const {
    return concat(with_rate ? format("%.0f frames/s, ", frames / (now() - start)) : "", "kernels ",
                  describe_seconds(kernel_seconds / frames));
  }

  double start = now(), kernel_seconds = 0;
  size_t frames = 0;
};

}  // namespace

class Viewer::Session {
 public:
  Session(Viewer& viewer, const Sample& sample, const Action& draw, const Action& advance,
          const Action& restart)
      : viewer_(viewer),
        sample_(sample),
        draw_(draw),
        advance_(advance),
        restart_(restart),
        reader_(sample.queue()),
        watch_(viewer.project_folder_) {
    viewer_.session_ = this;
    for (const Option& option : viewer.sliders_) add_slider(option);
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    exchange_.close();
    viewer_.session_ = nullptr;
  }

  void run(const std::string& help) {
    display_.help = concat(help, help.empty() ? "" : " ", advance_ ? "Space pauses, N steps, " : "",
                           "R resets, S saves.");
    exchange_.publish(display_);
    screen_ =
        viewer_.window_ ? open_window(exchange_) : detail::open_stream(exchange_, environment("CLKIT_LIVE"));

    input.changed = input.reset = true;
    while (take_requests()) {
      reload();
      if (display_.error.empty() && (input.changed || steps_ > 0 || is_moving())) make_frame();
      if (display_.frame && (steps_ == 0 || !display_.error.empty()) && std::exchange(wants_save_, false))
        save();
      exchange_.publish(display_);
      std::this_thread::sleep_for(std::chrono::duration<double>(frame_start_ + frame_seconds - now()));
    }
    sample_.print("Drew ", display_.frame_number, display_.frame_number == 1 ? " frame." : " frames.");
  }

  void show(const Pixels& before, const Pixels& after, float split, const Pan& part, double scale) {
    sample_.queue().finish();
    tally_.kernel_seconds += now() - frame_start_;
    ++tally_.frames;
    display_.frame = reader_.read(before, after, split, part, scale);
    ++display_.frame_number;
  }

  void inspect(const Pixels& before, const Pixels& after, bool has_split) {
    if (has_split && !std::exchange(has_split_, true))
      add_slider(option("before", split_, "the share of the picture that shows the original").between(0, 1));
    pan_.follow(input);
    // A small picture grows by a whole factor, so that all its pixels stay alike.
    show(before, after, split_, pan_,
         std::max(shown_scale(after), std::floor(scale_to_fit(after, 960, 640))));
  }

  Input input;

 private:
  bool is_moving() const { return advance_ && !display_.paused && display_.error.empty(); }

  void add_slider(const Option& option) {
    const double value = value_of(option), least = std::min(option.minimum, value),
                 most = std::max(option.maximum, value);
    const double step =
        option.number_type.is_integer() ? 1 : std::pow(10, std::floor(std::log10((most - least) / 100)));
    display_.sliders.push_back({option.name, option.help, least, most, step, value});
    variables_.emplace_back(option.between(least, most), value);
  }

  void set_slider(size_t index, double value) {
    const Option& option = variables_[index].first;
    value = std::clamp(value, option.minimum, option.maximum);
    option.assign(format("%.17g", option.number_type.is_integer() ? std::round(value) : value));
  }

  /// Returns false when the user has gone.
  bool take_requests() {
    const bool is_busy = display_.error.empty() && (input.changed || steps_ > 0 || is_moving());
    const detail::Requests requests = exchange_.take(is_busy ? 0 : idle_seconds);
    const Input unused = std::exchange(input, requests.input);
    input.changed |= unused.changed;
    input.reset = unused.reset;
    for (const char key : std::exchange(input.keys, "")) press(key);
    for (size_t i = 0; i < variables_.size(); ++i) {
      const auto asked = requests.values.find(variables_[i].first.name);
      if (asked == requests.values.end()) continue;
      set_slider(i, asked->second);
      display_.sliders[i].value = value_of(variables_[i].first);
    }
    if (!is_busy) tally_ = {};
    return !requests.closed;
  }

  void press(char key) {
    switch (std::tolower(key)) {
      case ' ': display_.paused = advance_ && !display_.paused; break;
      case 'n':
        display_.paused = static_cast<bool>(advance_);
        steps_ += advance_ && display_.error.empty();
        break;
      case 'r':
        input.reset = true;
        steps_ = 0;
        for (size_t i = 0; i < variables_.size(); ++i) set_slider(i, variables_[i].second);
        break;
      case 's': wants_save_ = true; break;
      default: input.keys += key;
    }
  }

  void reload() try {
    const std::vector<std::string> files = watch_.reload();
    if (files.empty()) return;
    was_edited_ = input.changed = true;
    display_.error.clear();
    note(concat("Reloaded ", join(files), "."));
  } catch (const Error& failure) {
    hold(failure);
  }

  /// The last frame stays, and the scene stands still, until a file is saved again.
  void hold(const Error& failure) {
    display_.error = std::string(failure.what()).substr(0, longest_error);
    std::fprintf(stderr, "%s\n", failure.what());
  }

  void make_frame() try {
    frame_start_ = now();
    if (input.reset) {
      if (restart_) restart_();
    } else if (is_moving() || steps_ > 0) {
      advance_();
      steps_ -= steps_ > 0;
    }
    draw_();
    input.changed = input.reset = false;

    for (size_t i = 0; i < variables_.size(); ++i) {
      const double value = value_of(variables_[i].first);
      display_.sliders[i].moves += std::exchange(display_.sliders[i].value, value) != value;
    }
    if (tally_.frames > 0 && (!is_moving() || now() > tally_.start + status_seconds))
      display_.status = std::exchange(tally_, {}).describe(is_moving());
  } catch (const Error& failure) {
    if (!was_edited_) throw;
    hold(failure);  // an edited kernel may no longer take its arguments
  }

  void save() try {
    std::string path;
    do path = format("%s-%04zu.png", program_invocation_short_name, ++saved_);
    while (is_file(path));
    save_picture(path, display_.frame->rgb());
    note("Saved " + path + ".");
  } catch (const InputError& failure) {
    note(failure.what());
  }

  void note(const std::string& text) {
    display_.note = text;
    ++display_.note_number;
    sample_.print(text);
  }

  Viewer& viewer_;
  const Sample& sample_;
  Action draw_, advance_, restart_;
  detail::FrameReader reader_;
  detail::KernelWatch watch_;
  detail::Display display_;
  std::vector<std::pair<Option, double>> variables_;  // each slider's, and its first value
  Pan pan_;
  float split_ = 0;
  Tally tally_;
  double frame_start_ = 0;
  size_t steps_ = 0, saved_ = 0;
  bool has_split_ = false, wants_save_ = false, was_edited_ = false;
  detail::Exchange exchange_;
  std::unique_ptr<detail::Screen> screen_;  // last, so that its thread ends first
};

Viewer::Viewer(const char* project_folder) : project_folder_(project_folder) {}

Viewer::~Viewer() = default;

std::vector<Option> Viewer::options(std::vector<Option> own) {
  options_ = own;
  own.push_back(option("window", window_, "watch it run, in a window; nothing is checked or timed"));
  return own;
}

bool Viewer::wanted() const {
  if (!window_ && environment("CLKIT_LIVE").empty()) return false;
  for (const Option& own : options_) {
    const bool is_output = own.kind == Option::Kind::output_file || own.kind == Option::Kind::output_folder;
    if (is_output && !own.value().empty())
      throw InputError(
          concat("--", own.name, ": a live run does not write this. Its key S saves a picture."));
  }
  return true;
}

void Viewer::slider(const Option& option) {
  const double range = option.maximum - option.minimum;
  if (option.kind != Option::Kind::number || !std::isfinite(range) || range <= 0 ||
      split(option.name, " \n").size() != 1)
    throw Error(concat("the slider \"", option.name, "\" needs a name of one word, a number, and between()"));
  if (session_) throw Error("add the sliders before Viewer::run()");
  sliders_.push_back(option);
}

int Viewer::run(Sample& sample, const std::string& help, const Action& draw, const Action& advance,
                const Action& restart) {
  if (!sample.chosen_step().empty()) throw InputError("--step: a live run has no steps to choose from");
  window_ = window_ || !wanted();
  Session(*this, sample, draw, advance, restart).run(help);
  return sample.finish();
}

Viewer::Session& Viewer::session() const {
  if (!session_) throw Error("a Viewer shows pictures only from within its run()");
  return *session_;
}

const Input& Viewer::input() const {
  static const Input none;
  return session_ ? session_->input : none;
}

void Viewer::show(const Pixels& picture) { session().show(picture, picture, 0, {}, shown_scale(picture)); }

void Viewer::inspect(const Pixels& picture) { session().inspect(picture, picture, false); }

void Viewer::compare(const Pixels& before, const Pixels& after) { session().inspect(before, after, true); }

}  // namespace clkit
