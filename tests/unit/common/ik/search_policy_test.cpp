#include "common/ik/core/search/search_policy.h"

#include <gtest/gtest.h>

namespace rigcast::test {
namespace {

ik::SearchPolicy after_local_miss(ik::Search search, const ik::Effort& effort) {
  ik::SearchPolicy policy(search, effort);
  EXPECT_EQ(policy.begin_attempt(), ik::Start::kSeed);
  policy.end_with_miss(ik::Start::kSeed, 1);
  return policy;
}

TEST(IkSearchPolicy, ALocalSearchIsNudgedOnceAndNeverRestarts) {
  ik::SearchPolicy policy(ik::Search::kLocal, ik::kArmEffort);
  EXPECT_EQ(policy.begin_attempt(), ik::Start::kSeed);
  EXPECT_TRUE(policy.end_with_miss(ik::Start::kSeed, 1, true));
  EXPECT_EQ(policy.begin_attempt(), ik::Start::kNudge);
  EXPECT_FALSE(policy.end_with_miss(ik::Start::kNudge, 2, true));
  EXPECT_TRUE(policy.is_over());
  EXPECT_FALSE(policy.begin_attempt());
}

TEST(IkSearchPolicy, TheNearestSearchWaitsForTheSeedAndTakesItsAnswer) {
  ik::SearchPolicy policy(ik::Search::kNearest, ik::kArmEffort);
  EXPECT_EQ(policy.begin_attempt(), ik::Start::kSeed);
  EXPECT_FALSE(policy.begin_attempt());
  EXPECT_FALSE(policy.is_over());
  EXPECT_TRUE(policy.end_with_answer(ik::Start::kSeed, 2));
  EXPECT_TRUE(policy.is_over());
  EXPECT_FALSE(policy.has_jumped());
}

TEST(IkSearchPolicy, TheFastestSearchTakesTheFirstAnswerFromAnyStart) {
  ik::SearchPolicy policy(ik::Search::kFastest, ik::kArmEffort);
  EXPECT_EQ(policy.begin_attempt(), ik::Start::kSeed);
  EXPECT_EQ(policy.begin_attempt(), ik::Start::kRestart);
  EXPECT_TRUE(policy.end_with_answer(ik::Start::kRestart, 5));
  EXPECT_TRUE(policy.is_over());
  EXPECT_TRUE(policy.has_jumped());
}

TEST(IkSearchPolicy, TheNearestSearchKeepsTheNearestOfItsAnswers) {
  ik::SearchPolicy policy = after_local_miss(ik::Search::kNearest, {.answers_for_nearest = 3});
  for (const auto& [distance, wins] : {std::pair(2, true), {3, false}, {1, true}}) {
    EXPECT_EQ(policy.begin_attempt(), ik::Start::kRestart);
    EXPECT_EQ(policy.end_with_answer(ik::Start::kRestart, distance), wins);
  }
  EXPECT_TRUE(policy.is_over());
}

TEST(IkSearchPolicy, RestartsGoOnLongerWhileNothingReaches) {
  for (const bool reaches : {true, false}) {
    ik::SearchPolicy policy =
        after_local_miss(ik::Search::kNearest, {.max_restarts = 9, .restarts_for_nearest = 4});
    while (policy.begin_attempt()) {
      EXPECT_FALSE(policy.is_over());
      if (reaches) {
        policy.end_with_answer(ik::Start::kRestart, 1);
      } else {
        policy.end_with_miss(ik::Start::kRestart, 1);
      }
    }
    EXPECT_TRUE(policy.is_over());
    EXPECT_EQ(policy.restarts(), reaches ? 4 : 9);
  }
}

}  // namespace
}  // namespace rigcast::test
