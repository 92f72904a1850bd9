// Every back end that the device has. test_toolkit.py runs these under Oclgrind too.

#include <support.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace {

using test::device;
using test::queue;
using Group = std::array<size_t, 2>;

constexpr size_t groups = 2;

std::vector<std::string> back_ends() {
  std::vector<std::string> names = {"CLKIT_LOCAL_MEMORY"};
  if (device().traits().nvidia_sm) names.emplace_back("CLKIT_PTX");
  if (device().traits().sub_groups.empty()) return names;
  if (device().has_extension("cl_intel_subgroups")) names.emplace_back("CLKIT_INTEL");
  if (device().has_extension("cl_khr_subgroup_shuffle")) names.emplace_back("CLKIT_KHRONOS");
  return names;
}

/// A CPU's driver compiles a kernel again for each.
std::vector<Group> awkward_groups() {
  if (device().traits().simulator) return {{1, 1}, {35, 1}, {6, 7}};
  if (back_ends().size() == 1) return {{1, 1}, {35, 1}, {25, 10}};
  return {{1, 1}, {2, 1}, {31, 1}, {32, 1}, {35, 1}, {64, 1}, {25, 10}, {256, 1}, {1000, 1}, {1024, 1}};
}

/// Calls `test(run, size)`, where run(arguments...) launches the kernel on two groups of that size.
template <class T, class Test>
void on_each_back_end(const char* name, const std::vector<Group>& shapes, Test test) {
  for (const std::string& back_end : back_ends()) {
    const clkit::Program program(device(), "collectives.cl",
                                 {{"T", clkit::element_type<T>.name()}, {"BACK_END", back_end}},
                                 back_end == "CLKIT_KHRONOS" ? "-cl-std=CL2.0" : "");
    EXPECT_EQ(program.log().find("warning"), std::string::npos) << program.log();
    for (const Group& group : shapes) {
      if (group[0] * group[1] > device().info().max_group_size) continue;
      SCOPED_TRACE(
          clkit::concat(back_end, ", ", clkit::element_type<T>.name(), ", ", group[0], " x ", group[1]));
      const clkit::Range range = clkit::Range{groups * group[0], group[1]}.groups(group[0], group[1]);
      test([&](const auto&... arguments) { queue().run(program.kernel(name), range, arguments...); },
           group[0] * group[1]);
    }
  }
}

/// Few and small, so that there are ties and sums are exact; but in every byte of a wide type.
template <class T>
std::vector<T> numbers(size_t count) {
  std::vector<T> values;
  for (int number : clkit::Random(count).uniform<int>(count, std::is_unsigned_v<T> ? 0 : -3, 3))
    values.push_back(static_cast<T>(std::is_integral_v<T> && sizeof(T) == 8 ? number * 0x100000001 : number));
  return values;
}

template <class T>
T sum(const T* first, const T* end) {
  return std::accumulate(first, end, T(0), [](T a, T b) { return static_cast<T>(a + b); });
}

template <class T>
void check_groups(const std::vector<Group>& shapes) {
  on_each_back_end<T>("in_groups", shapes, [](auto run, size_t size) {
    const std::vector<T> values = numbers<T>(groups * size);
    std::vector<T> expected;
    std::vector<uint64_t> places;
    for (const T& own : values) {
      const T *first = &values[(&own - values.data()) / size * size], *end = first + size;
      const T lowest =
          std::is_integral_v<T> ? std::numeric_limits<T>::lowest() : -std::numeric_limits<T>::infinity();
      expected.insert(expected.end(),
                      {sum(first, end), sum(first, &own), *std::min_element(first, end),
                       &own == first ? lowest : *std::max_element(first, &own), first[size / 2]});
      places.push_back(std::min_element(first, end) - first);
      places.push_back(std::max_element(first, end) - first);
    }
    const auto out = test::poisoned<T>(expected.size());
    const auto out_places = test::poisoned<uint64_t>(places.size());
    run(queue().upload(values), out, out_places);
    EXPECT_EQ(queue().download(out), expected);
    EXPECT_EQ(queue().download(out_places), places);
  });
}

/// Returns the width that the last back end had in a large group.
template <class T>
std::string check_sub_groups(const std::vector<Group>& shapes) {
  std::string width;
  on_each_back_end<T>("in_sub_groups", shapes, [&](auto run, size_t group) {
    const std::vector<T> values = numbers<T>(groups * group);
    const auto out = test::poisoned<T>(6 * values.size());
    const auto out_facts = test::poisoned<uint64_t>(6 * values.size());
    run(queue().upload(values), out, out_facts);

    const std::vector<uint64_t> facts = queue().download(out_facts);
    if (group == 256) width = std::to_string(facts[1]);

    // The sub-groups are as the kernel says, if they follow each other and cover the group.
    std::vector<T> expected;
    std::vector<uint64_t> expected_facts;
    for (size_t start = 0, id = 0, size; start < values.size(); start += size, ++id) {
      size = facts[6 * start + 1];
      ASSERT_TRUE(size > 0 && size <= group - start % group);
      if (start % group == 0) id = 0;
      const T *lanes = &values[start], *end = lanes + size;
      uint64_t ballot = 0;
      for (size_t lane = 0; lane < size; ++lane) ballot |= uint64_t{lanes[lane] > 0} << lane;
      for (size_t lane = 0; lane < size; ++lane) {
        const auto of = [&](size_t other) { return lanes[other < size ? other : lane]; };
        expected.insert(expected.end(), {sum(lanes, end), sum(lanes, lanes + lane), of(size - 1 - lane),
                                         of(lane - 3), of(lane + 2), of(lane ^ 5)});
        const bool has_three = *std::max_element(lanes, end) > 2;
        expected_facts.insert(expected_facts.end(), {lane, size, id, ballot, has_three, !has_three});
      }
    }
    EXPECT_EQ(queue().download(out), expected);
    EXPECT_EQ(facts, expected_facts);
  });
  return width;
}

TEST(Collectives, InGroupsOfAnySize) { check_groups<float>(awkward_groups()); }

TEST(Collectives, InSubGroupsOfAnySize) {
  const std::string width = check_sub_groups<int64_t>(awkward_groups());
  if (const char* asked_by_rig = std::getenv("CLKIT_TEST_SUB_GROUP_WIDTH")) {
    EXPECT_EQ(width, asked_by_rig);
  }
  check_sub_groups<float>({{35, 1}});
}

TEST(Collectives, OfEveryNumberType) {
  const auto check = [](auto... zeros) { (check_groups<decltype(zeros)>({{35, 1}}), ...); };
  check(int8_t{}, uint8_t{}, int16_t{}, uint16_t{}, int32_t{}, uint32_t{}, int64_t{}, uint64_t{});
  if (device().info().has_fp64) check(double{});
}

TEST(Collectives, OfTheUsersOperatorInTeams) {
  on_each_back_end<float>("in_teams", awkward_groups(), [](auto run, size_t size) {
    const std::vector<uint32_t> values = clkit::Random(size).uniform<uint32_t>(groups * size);
    for (const uint32_t team : {1, 2, 8, 32, 128, 1 << 30}) {
      // A driver's sub-groups may end with each row.
      if (team < size && size == 250 && !device().traits().sub_groups.empty()) continue;
      std::vector<uint32_t> expected(2 * values.size());
      for (size_t start = 0, end; start < values.size(); start = end) {
        end = start + std::min<size_t>(team, size - start % size);
        uint32_t x = 0;
        for (size_t i = start; i < end; ++i) expected[2 * i] = x, x = x * (values[i] | 1) + values[i];
        for (size_t i = start; i < end; ++i) expected[2 * i + 1] = x;
      }
      const auto out = test::poisoned<uint32_t>(expected.size());
      run(queue().upload(values), out, team);
      EXPECT_EQ(queue().download(out), expected) << "in teams of " << team;
    }
  });
}

TEST(Collectives, LetTheFirstNanWin) {
  on_each_back_end<float>("in_groups", {{35, 1}}, [](auto run, size_t size) {
    std::vector<float> values = numbers<float>(groups * size);
    values[20] = values[33] = NAN;
    const auto out = test::poisoned<float>(5 * values.size());
    const auto places = test::poisoned<uint64_t>(2 * values.size());
    queue().fill(out, 0);
    run(queue().upload(values), out, places);
    EXPECT_TRUE(std::isnan(queue().download(out)[2]));
    EXPECT_EQ(queue().download(places.slice(0, 2)), (std::vector<uint64_t>{20, 20}));
  });
}

TEST(Collectives, RefuseATypeThatTheyCannotCarry) {
  EXPECT_TRUE(test::fails_with(
      [] {
        clkit::Program::from_source(device(),
                                    "#include <clkit/cl/collectives.h>\nkernel void k(global float4* x) {"
                                    "CLKIT_GROUP_SCRATCH(s); *x = clkit_group_sum(*x, s); }");
      },
      {"clkit_group_sum"}));
}

TEST(Collectives, OfGroupHRefuseASecondOperator) {
  const std::string include = "#include <clkit/cl/group.h>\n",
                    kernel = "kernel void k(global int* x) { *x = 1; }";
  const std::string maxima = "#undef CLKIT_COMBINE\n#define CLKIT_COMBINE(a, b) max(a, b)\n";
  clkit::Program::from_source(device(), include + include + kernel);
  EXPECT_TRUE(
      test::fails_with([&] { clkit::Program::from_source(device(), include + maxima + include + kernel); },
                       {"group_operator.h"}));
}

TEST(Collectives, OfWarpHShuffleAFloatAsAFloat) {
  if (!device().traits().nvidia_sm) GTEST_SKIP() << "needs an NVIDIA GPU";
  const clkit::Program program =
      clkit::Program::from_source(device(),
                                  "#include <clkit/cl/warp.h>\nkernel void k(global float* x) { "
                                  "x[clkit_lane()] = clkit_shuffle(clkit_lane() + 0.5f, 3); }");
  const auto out = test::poisoned<float>(32);
  queue().run(program.kernel("k"), clkit::Range{32}.groups(32), out);
  EXPECT_EQ(queue().download(out), std::vector<float>(32, 3.5f));
}

}  // namespace
