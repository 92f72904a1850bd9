// What the server answers to each address, once it trusts the request.
#pragma once

#include "http.hpp"
#include "scripts.hpp"

/// Whether it wants the page's own HTML, CSS or JavaScript, which tell nothing about this machine.
bool asks_for_page_file(const Request& request);

/// Throws Refusal.
Response answer(const Request& request, const Workshop& workshop);
