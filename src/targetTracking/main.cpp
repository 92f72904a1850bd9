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
      if (!output.empty())
        clkit::save_picture(clkit::frame_path(output, sequence.number(index)),
                            marked(*frame, sightings.back()));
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

}  // namespace

int main(int argc, char** argv) try {
  std::string input, box, output;
  size_t frames = 0;
  clkit::Sample sample(
      argc, argv, "Follows a target through a sequence of pictures with a correlation filter.",
      {clkit::input_folder("input", input,
                           "numbered pictures, or a Y4M video, or - for one on the standard input; "
                           "otherwise a built-in scene, --size pixels wide"),
       clkit::option("box", box, "the target in the first frame: left,top,width,height in pixels"),
       clkit::option("frames", frames, "stop after this many").between(1, 1e9),
       clkit::output_folder("output", output, "write track.csv and the marked frames here")});
  if (input.empty() != box.empty()) throw clkit::InputError("--input and --box go together");

  std::optional<Scene> scene;
  std::unique_ptr<Sequence> given;
  if (input.empty()) {
    scene.emplace(sample.size({97, 1920, 1920}), frames > 0 ? frames : sample.suited({2, 120, 120}),
                  sample.seed());
  } else {
    given = open_sequence(input);
  }
  Sequence& sequence = scene ? *scene : *given;
  const clkit::Picture first = sequence.next().value_or(clkit::Picture());
  if (first.values.empty()) throw clkit::InputError("--input=" + input + ": the video has no frames");
  const Box target = scene ? scene->truth(0) : parse_box(box, first);
  const size_t window = scene && first.width < usual_window ? quick_window : usual_window;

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
