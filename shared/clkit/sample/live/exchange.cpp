#include <clkit/sample/live/exchange.hpp>

#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace clkit::detail {
namespace {

constexpr size_t most_keys = 256;

float2 within(float2 point, float least, float most) {
  return {std::clamp(point.x, least, most), std::clamp(point.y, least, most)};
}

}  // namespace

Exchange::Exchange() : news_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (news_ < 0) throw Error(concat("cannot start the viewer: ", std::strerror(errno)));
}

Exchange::~Exchange() { ::close(news_); }

Requests Exchange::take(double seconds) {
  std::unique_lock<std::mutex> lock(mutex_);
  asked_.wait_for(lock, std::chrono::duration<double>(seconds),
                  [&] { return requests_.input.changed || requests_.closed; });
  Requests next;
  next.input.pointer = requests_.input.pointer;
  next.closed = requests_.closed;
  return std::exchange(requests_, next);
}

void Exchange::publish(const Display& display) {
  const std::lock_guard<std::mutex> lock(mutex_);
  display_ = display;
  eventfd_write(news_, 1);
}

Display Exchange::display() {
  const std::lock_guard<std::mutex> lock(mutex_);
  eventfd_t ignored;
  eventfd_read(news_, &ignored);
  return display_;
}

template <class Change>
void Exchange::request(Change change) {
  const std::lock_guard<std::mutex> lock(mutex_);
  change(requests_.input);
  requests_.input.changed = true;
  asked_.notify_one();
}

void Exchange::drag(float2 pointer, float2 distance) {
  request([&](Input& input) {
    input.pointer = within(pointer, 0, 1);
    input.drag = within({input.drag.x + distance.x, input.drag.y + distance.y}, -4, 4);
    input.dragged = true;
  });
}

void Exchange::zoom(float2 pointer, float notches) {
  request([&](Input& input) {
    input.pointer = within(pointer, 0, 1);
    input.zoom = std::clamp(input.zoom + notches, -100.0f, 100.0f);
  });
}

void Exchange::type(char key) {
  request([&](Input& input) {
    if (key >= ' ' && key <= '~' && input.keys.size() < most_keys) input.keys += key;
  });
}

void Exchange::set(const std::string& slider, double value) {
  request([&](Input&) {
    for (const Slider& known : display_.sliders) {
      if (known.name == slider) requests_.values[slider] = value;
    }
  });
}

void Exchange::close() {
  request([&](Input&) { requests_.closed = true; });
  eventfd_write(news_, 1);
}

bool Exchange::closed() {
  const std::lock_guard<std::mutex> lock(mutex_);
  return requests_.closed;
}

}  // namespace clkit::detail
