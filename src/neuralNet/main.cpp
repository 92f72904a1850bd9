#include "checks.hpp"
#include "model_file.hpp"
#include "plot.hpp"
#include "settings.hpp"
#include "trainer.hpp"

#include <clkit/base/files.hpp>
#include <clkit/sample.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

using clkit::concat;
using clkit::format;

namespace {

constexpr size_t usual_epochs = 10, fewest_steps = 1000, checked_rows = 200;

void require_classes(const Dataset& data, const std::string& source) {
  const size_t classes = distinct(data.labels).size();
  if (classes < 2 || classes > Model::most_classes)
    throw clkit::InputError(concat(source, ": training needs from 2 to ", Model::most_classes,
                                   " different labels, but there are ", classes));
}

Model train(clkit::Sample& sample, const Settings& settings, const Dataset& data, const Split& split) {
  const std::vector<size_t> usual_hidden =
      sample.quick() ? std::vector<size_t>{13, 7} : std::vector<size_t>{256, 128};
  Model model = untrained_model(data, split.training,
                                settings.hidden.empty() ? usual_hidden : settings.hidden, sample.random());
  sample.print("Training ", clkit::join(model.widths, "-"), " on ", split.training.size(), " rows, with ",
               split.held_out.size(), " held out");

  Network network(sample.queue(), model, data, settings.batch);
  sample.check("gradients against finite differences", check_gradients(network, model, data, split.training));
  const double first_loss = network.evaluate(split.training).mean_loss;

  const size_t enough_epochs = std::max(
      usual_epochs, clkit::divide_up(fewest_steps, clkit::divide_up(split.training.size(), settings.batch)));
  const size_t epochs =
      settings.epochs > 0 ? settings.epochs : sample.suited({2, enough_epochs, enough_epochs});
  Trainer trainer(network, split.training, epochs, settings.rate, sample.seed());
  History history;
  std::vector<double> seconds;
  for (size_t epoch = 1; epoch <= epochs; ++epoch) {
    const clkit::TimingLock lock;
    const double start = clkit::now();
    history.training.push_back(trainer.run_epoch());
    seconds.push_back(clkit::now() - start);
    const Evaluation held_out = network.evaluate(split.held_out);
    history.held_out.push_back(held_out.mean_loss);
    if (!std::isfinite(history.training.back() + held_out.mean_loss))
      throw clkit::InputError(concat("the loss is not finite in epoch ", epoch,
                                     "; lower --rate, or look for outliers in the input"));
    if (epoch % clkit::divide_up(epochs, usual_epochs) == 0 || epoch == epochs) {
      sample.print(format("Epoch %zu of %zu: loss %.4f; held out, loss %.4f and %.1f%% right", epoch, epochs,
                          history.training.back(), held_out.mean_loss, 100 * held_out.accuracy));
    }
  }
  const double last_loss = network.evaluate(split.training).mean_loss;
  sample.check("learning", {last_loss < first_loss,
                            format("the training loss went from %.4g to %.4g", first_loss, last_loss)});
  if (!settings.plot.empty()) clkit::write_file(settings.plot, plot(history));

  // A multiply-add for each weight forward and two backward, but the first layer passes nothing back.
  const double flops = 2.0 * split.training.size() * (3.0 * model.weight_count() - model.first_weight(1));
  sample.report("an epoch", clkit::Work().flops(flops).items(split.training.size(), "examples"),
                clkit::summarise(seconds));
  model.weights = sample.queue().download(network.weights());
  return model;
}

}  // namespace

int main(int argc, char** argv) try {
  Settings settings;
  clkit::Sample sample(argc, argv, "Trains a multilayer perceptron to classify, or predicts with one.",
                       settings.options());
  settings.validate();
  const Dataset data = settings.input.empty() ? draw_digits(sample.size({37, 15000, 60000}),
                                                            sample.suited({7, 16, 16}), sample.random())
                                              : load_dataset(settings.input, settings.labels);

  // Predictions always come from the saved form, so each training run also proves that it loads.
  std::string saved;
  Split split;
  if (settings.load.empty()) {
    require_classes(data, settings.labels.empty() ? "--size" : settings.labels);
    split = split_rows(data.rows, settings.held_out, sample.random());
    saved = encode(train(sample, settings, data, split));
    if (!settings.save.empty()) clkit::write_file(settings.save, saved);
  } else {
    saved = clkit::read_file(settings.load);
  }
  const Model model = decode(saved, settings.load);
  if (model.widths[0] != data.features)
    throw clkit::InputError(concat(settings.load, ": the network takes ", model.widths[0],
                                   " features, but the input has ", data.features));

  Network network(sample.queue(), model, data, settings.batch);
  Rows all(data.rows);
  std::iota(all.begin(), all.end(), 0);
  const Evaluation evaluation = network.evaluate(all);
  const bool sound = sample.check(
      "predictions",
      check_evaluation(evaluation, model, data, all, sample.spot_checks({data.rows}, checked_rows)));
  if (sound && !settings.output.empty()) {
    std::vector<int64_t> labels(data.rows);
    for (size_t row = 0; row < data.rows; ++row) labels[row] = model.labels.at(evaluation.guesses[row]);
    clkit::save_npy(settings.output, {data.rows}, labels);
  }

  if (!split.held_out.empty()) {
    sample.print(format("held-out accuracy: %.3f", network.evaluate(split.held_out).accuracy));
  } else if (!data.labels.empty()) {
    sample.print(format("accuracy: %.3f", evaluation.accuracy));
  }
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
