// What the page may ask to be run. Everything that it sends is checked here.
#pragma once

#include "jobs.hpp"

#include <nlohmann/json_fwd.hpp>

struct Workshop {
  const Tree& sdk;
  std::string clkit;  // the command's path
  Jobs& jobs;
};

/// For a request whose "kind" is run, live, options, new, devices, peaks, measure or doctor. Throws Refusal.
Job::Script script_for(const nlohmann::json& request, const Workshop& workshop);

/// Throws Refusal unless the text, taken as a path, stays inside the folder that it is used in.
void require_plain_name(const std::string& text);
