#include "checks.hpp"
#include "output.hpp"

#include <clkit/base/files.hpp>
#include <clkit/sample.hpp>

#include <algorithm>
#include <numeric>

namespace {

constexpr size_t usual_window = 128, quick_window = 32;

/// Follows the target to the end, and reports the time of that alone: uploads count, decoding does not.
std::vector<Sighting> track(clkit::Sample& sample, Sequence& sequence, size_t most_frames, Tracker& tracker,
                            const clkit::Picture& first, const Box& target, const std::string& output) {
  std::vector<Sighting> sightings;
  std::vector<double> all_seconds, lost_seconds;
  std::optional<Marker> marker;
  if (!output.empty()) marker.emplace(sample.queue(), first);
  {
    const clkit::TimingLock lock;
    clkit::Progress progress("tracking", std::min(sequence.estimated_size(), most_frames));
    for (std::optional<clkit::Picture> frame = first; frame; frame = sequence.next()) {
      const size_t index = sightings.size();
      if (sequence.estimated_size() > 0) progress.update(index);
      const double start = clkit::now();
      sightings.push_back(index == 0 ? Sighting{target, 1} : tracker.follow(*frame));
      if (index > 0) all_seconds.push_back(clkit::now() - start);
      if (sightings.back().is_lost()) lost_seconds.push_back(all_seconds.back());
      if (marker)
        clkit::save_picture(clkit::frame_path(output, sequence.number(index)),
                            marker->mark(*frame, sightings.back()).download(sample.queue()));
      if (sightings.size() == most_frames) break;
    }
  }
  sample.print(sightings.size(), " frames of ", describe(first));

  const auto report = [&](const char* name, const std::vector<double>& seconds) {
    const double total = std::accumulate(seconds.begin(), seconds.end(), 0.0);
    if (!seconds.empty())
      sample.report(name, clkit::Work().items(1, "frames"), {total / seconds.size(), 0, 1});
  };
  report("mean of all frames", all_seconds);
  report("mean of those when lost", lost_seconds);
  return sightings;
}

/// Shows the box as it follows the target, and starts again at the end. `reopen` gives the same frames anew,
/// or nothing if they can be read only once.
int watch(clkit::Sample& sample, clkit::Viewer& viewer, Sequence& sequence,
          const clkit::Callback<std::unique_ptr<Sequence>>& reopen, const clkit::Picture& first,
          const Box& target, size_t window) {
  const Marker marker(sample.queue(), first);
  std::optional<Tracker> tracker;
  std::unique_ptr<Sequence> replay;
  clkit::Picture frame;
  std::optional<clkit::Picture> next;
  Sighting sighting;

  const auto restart = [&] {
    if (tracker) {
      if (!(replay = reopen())) return;
      replay->next();
    }
    tracker.emplace(sample.queue(), first, target, window);
    frame = first;
    next.reset();
    sighting = {target, 1};
  };
  const auto advance = [&] {
    if (!next) return restart();
    frame = *std::exchange(next, std::nullopt);
    sighting = tracker->follow(frame);
  };
  const auto draw = [&] {
    viewer.inspect(marker.mark(frame, sighting));
    if (!next) next = (replay ? *replay : sequence).next();  // now, so that decoding is not timed as a kernel
  };
  return viewer.run(sample, "Drag to move, scroll to zoom.", draw, advance, restart);
}

}  // namespace

int main(int argc, char** argv) try {
  std::string input, box, output;
  size_t frames = 0;
  clkit::Viewer viewer;
  clkit::Sample sample(
      argc, argv, "Follows a target through a sequence of pictures with a correlation filter.",
      viewer.options(
          {clkit::input_folder("input", input,
                               "numbered pictures, or a Y4M video, or - for one on the standard input; "
                               "otherwise a built-in scene, --size pixels wide"),
           clkit::option("box", box, "the target in the first frame: left,top,width,height in pixels"),
           clkit::option("frames", frames, "stop after this many").between(1, 1e9),
           clkit::output_folder("output", output, "write track.csv and the marked frames here")}));
  if (input.empty() != box.empty()) throw clkit::InputError("--input and --box go together");

  const auto open = [&]() -> std::unique_ptr<Sequence> {
    if (!input.empty()) return open_sequence(input);
    return std::make_unique<Scene>(sample.size(viewer.sizes({97, 1920, 1920}, 960, 960)),
                                   frames > 0 ? frames : sample.suited(viewer.sizes({2, 120, 120}, 360, 360)),
                                   sample.seed());
  };
  const std::unique_ptr<Sequence> opened = open();
  Sequence& sequence = *opened;
  const auto* scene = dynamic_cast<const Scene*>(&sequence);
  const clkit::Picture first = sequence.next().value_or(clkit::Picture());
  if (first.values.empty()) throw clkit::InputError("--input=" + input + ": the video has no frames");
  const Box target = scene ? scene->truth(0) : parse_box(box, first);
  const size_t window = scene && first.width < usual_window ? quick_window : usual_window;

  if (viewer.wanted()) {
    const auto reopen = [&] { return sequence.estimated_size() > 0 ? open() : nullptr; };
    return watch(sample, viewer, sequence, reopen, first, target, window);
  }

  // This check also compiles the kernels, before any frame is timed.
  sample.check("a known move of the first frame", check_known_move(sample.queue(), first, target, window));
  Tracker tracker(sample.queue(), first, target, window);
  const std::vector<Sighting> sightings =
      track(sample, sequence, frames > 0 ? frames : SIZE_MAX, tracker, first, target, output);

  for (const std::string& line : describe_losses(sequence, sightings)) sample.print(line);
  if (scene) sample.check("the path", check_path(*scene, sightings));
  if (!output.empty()) {
    clkit::write_file(output + "/track.csv", as_csv(sequence, sightings));
    sample.print("Wrote track.csv and the marked frames in ", output);
  }
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
