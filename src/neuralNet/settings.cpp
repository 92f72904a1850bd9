#include "settings.hpp"

#include <clkit/base/error.hpp>

using clkit::InputError;

std::vector<clkit::Option> Settings::options() {
  return {
      clkit::input_file("input", input,
                        ".npy, .npz, CSV or IDX, with a row for each example; otherwise --size drawn digits"),
      clkit::input_file("labels", labels, "the same, with each row's class, as a whole number or one-hot"),
      clkit::option("hidden", hidden, "the widths of the hidden layers; otherwise 256,128")
          .between(1, 1 << 16),
      clkit::option("epochs", epochs, "passes over the data; otherwise 10, or more for little data")
          .between(1, 1e6),
      clkit::option("batch", batch, "examples in each step").between(1, 1 << 15),
      clkit::option("rate", rate, "the learning rate at the start").between(1e-9, 1),
      clkit::option("held-out", held_out, "the share of the rows that is kept from training")
          .between(0, 0.99),
      clkit::output_file("plot", plot, "draw the loss in each epoch here, as SVG"),
      clkit::output_file("save", save, "write the trained network here"),
      clkit::input_file("load", load, "train nothing, and predict with this network"),
      clkit::output_file("output", output, "write the predicted label of every row here, as .npy")};
}

void Settings::validate() const {
  if (input.empty() && !labels.empty()) throw InputError("--labels needs --input, the examples");
  if (!input.empty() && labels.empty() && load.empty())
    throw InputError("--input needs --labels to train, or --load to predict");
  if (!load.empty() && (!save.empty() || !plot.empty() || !hidden.empty() || epochs > 0))
    throw InputError("--load trains nothing, so it takes no --save, --plot, --hidden or --epochs");
}
