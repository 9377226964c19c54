#pragma once

#include <gmock/gmock.h>

#include "common/base/error.h"

// Expects the statement to throw an Error whose message holds `text`.
#define EXPECT_REFUSED(statement, text)   \
  EXPECT_THAT([&] { (void)(statement); }, \
              ::testing::ThrowsMessage<::rigcast::Error>(::testing::HasSubstr(text)))
