#include "output.hpp"
#include "parts_list.hpp"
#include "search.hpp"

#include <clkit/base/files.hpp>
#include <clkit/sample.hpp>

using clkit::format;

namespace {

constexpr double built_in_width = 1000;

}  // namespace

int main(int argc, char** argv) try {
  std::string input, output, columns, decimal;
  double width = 0, kerf = 0, seconds = 3;
  size_t population = 0;
  Job job;
  clkit::Sample sample(
      argc, argv, "Packs rectangular parts into a strip, using as little of its length as it can.",
      {clkit::input_file("input", input,
                         "rows of name,width,height,count; otherwise a square cut into --size parts"),
       clkit::option("width", width, "of the strip, in the parts' unit")
           .between(smallest_length, largest_length),
       clkit::output_file("output", output, "write name,x,y,width,height here, and an SVG drawing beside it")
           .with_companion(drawing_beside),
       clkit::option("rotate", job.rotate, "parts may be turned by 90 degrees"),
       clkit::option("kerf", kerf, "the gap to leave between parts").between(0, largest_length),
       clkit::option("seconds", seconds, "how long to search").between(0, 1e6),
       clkit::option("population", population,
                     "how many layouts to improve at once; otherwise what suits the device")
           .between(1, 1 << 18),
       clkit::option("columns", columns,
                     "what the input's columns hold, in order, such as name,-,width,height,count"),
       clkit::option("decimal", decimal, "the input's decimal mark, where its numbers leave a doubt")
           .one_of({"point", "comma"})});

  job.width = to_length(width);
  job.kerf = to_length(kerf);
  if (input.empty()) {
    if (width == 0) job.width = to_length(built_in_width);
    job.parts = cut_square(job.width, sample.size({29, 100, 100}), sample.random());
  } else {
    const PartsList list = read_parts(input, columns, decimal);
    if (width == 0) job.width = list.strip_width;
    if (job.width == 0) throw clkit::InputError("--input needs --width, the width of the strip");
    job.parts = list.parts;
    sample.print("Columns: ", list.columns);
  }
  job.require_fit();
  sample.print(job.parts.size(), " parts on a strip of width ", describe(job.width));

  SearchSettings settings;
  settings.seconds = seconds;
  settings.seed = sample.seed();
  const size_t plans_for_each_unit = sample.device().traits().cpu ? 8 : sample.suited({5, 256, 256});
  settings.population =
      population > 0 ? population : plans_for_each_unit * sample.device().info().compute_units;
  if (sample.quick()) settings.most_rounds = 5;
  const SearchResult result = search(sample.queue(), job, settings);

  const Length height = height_of(result.layout);
  if (sample.check("layout", verify(job, result.layout))) {
    sample.print(
        format("%zu layouts improved in parallel, %.0f built in all; the best at the start had height ",
               result.population, result.population + result.layouts_built),
        describe(result.first_height));
    sample.print("Height: ", describe(height),
                 format(", %.2f%% above the lower bound of %.9g",
                        100 * std::max(0.0, to_units(height) / job.lower_bound() - 1), job.lower_bound()));
    if (!output.empty()) {
      clkit::write_file(output, as_csv(job, result.layout));
      clkit::write_file(drawing_beside(output), as_svg(job, result.layout));
      sample.print("Wrote ", output, " and ", drawing_beside(output));
    }
  }
  if (result.seconds > 0)
    sample.report("search", clkit::Work().items(result.layouts_built, "layouts"), {result.seconds, 0, 1});
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
