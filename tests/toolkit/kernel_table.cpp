#include <clkit/tuning/kernel_table.hpp>
#include <support.hpp>

namespace {

using test::device;

// The job is a size, and the launcher is only a label.
using Table = clkit::KernelTable<size_t, const char*>;

const Table::File anywhere{"memory.cl", "anywhere"};
const Table::File nowhere{"collectives.cl", "nowhere", [](const clkit::Traits&) { return false; }};
const Table::Sizes small{[](const clkit::Device&, const size_t& size) { return size < 10; }, "sizes-small"};
const Table table{"sizes",
                  "",
                  {{"portable", nowhere, "STAGED=1"},
                   {"portable", anywhere, "STAGED=2 GROUP=1", small},
                   {"portable", anywhere, "STAGED=3 GROUP=1"}}};

size_t staged_for(size_t size) { return table.choose(device(), size, {{"T", "int"}}).program["STAGED"]; }

TEST(KernelTable, ChoosesByNeedsAndSizes) {
  EXPECT_EQ(staged_for(9), 2u);
  EXPECT_EQ(staged_for(10), 3u);
  EXPECT_STREQ(table.choose(device(), 10, {{"T", "int"}}).launcher, "anywhere");
  EXPECT_EQ(clkit::row_in_use(device(), "sizes-small")->fields, "STAGED=2 GROUP=1");
}

TEST(KernelTable, TakesAForcedRowForItsOwnSizes) {
  clkit::force_row(device(), "sizes-small", "memory.cl", "STAGED=3");
  EXPECT_EQ(staged_for(9), 3u);
  clkit::force_row(device(), "sizes", "collectives.cl", "");
  EXPECT_TRUE(test::fails_with<clkit::Unsupported>([] { staged_for(10); }, {"collectives.cl needs"}));
  clkit::force_row(device(), "sizes", "other.cl", "");
  EXPECT_TRUE(test::fails_with([] { staged_for(10); }, {"no row of sizes", "other.cl"}));
  for (const char* name : {"sizes", "sizes-small"}) clkit::force_row(device(), name, "", "");
  EXPECT_EQ(staged_for(9), 2u);
}

}  // namespace
