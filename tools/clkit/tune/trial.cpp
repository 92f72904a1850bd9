#include "trial.hpp"

#include <algorithm>
#include <set>

std::string Trial::algorithm_names(bool tunable) {
  std::set<std::string> names;
  for (const Trial* trial : chosen({}, tunable)) names.insert(trial->algorithm);
  return clkit::join(names);
}

std::vector<const Trial*> Trial::chosen(const std::vector<std::string>& names, bool tunable) {
  std::vector<const Trial*> trials;
  for (const std::string& name : names.empty() ? std::vector<std::string>(1) : names) {
    const size_t before = trials.size();
    std::copy_if(all().begin(), all().end(), std::back_inserter(trials), [&](const Trial* trial) {
      return (names.empty() || trial->algorithm == name) && !(tunable && trial->table.empty());
    });
    if (trials.size() == before)
      throw clkit::InputError(clkit::concat("\"", name, "\" is not one of ", algorithm_names(tunable)));
  }
  return trials;
}
