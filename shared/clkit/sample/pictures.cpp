#include <clkit/sample/pictures.hpp>

#include <algorithm>

namespace clkit {
namespace {

/// Rows start on a boundary of the memory's sectors, so that a row shares none with the next.
constexpr size_t row_alignment = 32;

std::vector<Option> followed_by(std::vector<Option> options, const std::vector<Option>& more) {
  options.insert(options.end(), more.begin(), more.end());
  return options;
}

}  // namespace

std::vector<Option> PictureFiles::options(const std::vector<Option>& own) {
  return followed_by(
      {input_file("input", input, "a PNG, JPEG, BMP, PGM or PPM; otherwise a test scene, --size wide"),
       output_file("output", output, "where to write the result: a PNG, JPEG, BMP, PGM or PPM, by its name")},
      own);
}

Picture PictureFiles::read(const Sample& sample, Sizes widths) const {
  require_picture_name(output);
  Picture picture = input.empty() ? test_scene(sample.size(widths)) : load_picture(input);
  sample.print("Picture: ", input.empty() ? "the test scene" : input, ", ", describe(picture));
  return picture;
}

void PictureFiles::write(const Sample& sample, const Picture& picture, const std::string& step) const {
  if (output.empty()) return;
  save_picture(output, picture);
  sample.print("Wrote ", output, " from the step ", step, ".");
}

std::vector<Option> Frames::options(const std::vector<Option>& own) {
  return followed_by({output_folder("output", folder_, "where to write numbered frames, as PNG files"),
                      option("frames", count_, "how many frames; otherwise 60").between(1, 1e6)},
                     own);
}

bool Frames::wanted() const {
  if (count_ > 0 && folder_.empty()) throw InputError("--frames needs a folder to write to: --output=DIR");
  return !folder_.empty();
}

void Frames::write(const Sample& sample, const Callback<Picture>& next) const {
  if (!wanted()) return;
  {
    Progress progress("drawing frames", count());
    for (size_t frame = 0; frame < count(); ++frame) {
      progress.update(frame);
      save_picture(frame_path(folder_, frame), next());
    }
  }
  sample.print("Wrote ", frame_path(folder_, 0), count() > 1 ? " to " + frame_path(folder_, count() - 1) : "",
               ".");
}

PictureBuffer::PictureBuffer(const Queue& queue, const Picture& picture)
    : layout{static_cast<int32_t>(picture.row_size()), static_cast<int32_t>(picture.height),
             static_cast<int32_t>(round_up(picture.row_size(), row_alignment))},
      channels_(picture.channels) {
  std::vector<uint8_t> padded(element_count({picture.height, static_cast<size_t>(layout.pitch)}));
  for (size_t y = 0; y < picture.height; ++y)
    std::copy_n(&picture.values[y * layout.row_size], layout.row_size, &padded[y * layout.pitch]);
  values = queue.upload(padded);
}

PictureBuffer PictureBuffer::twin() const {
  PictureBuffer other = *this;
  other.values = Buffer<uint8_t>(values.device(), values.size());
  return other;
}

Picture PictureBuffer::download(const Queue& queue) const {
  const std::vector<uint8_t> padded = queue.download(values);
  Picture picture(layout.row_size / channels_, layout.height, channels_);
  for (size_t y = 0; y < picture.height; ++y)
    std::copy_n(&padded[y * layout.pitch], layout.row_size, &picture.values[y * layout.row_size]);
  return picture;
}

Work PictureBuffer::filter_work() const {
  const double count = 1.0 * layout.row_size * layout.height;
  return Work().bytes(2 * count).items(count / channels_, "pixels");
}

}  // namespace clkit
