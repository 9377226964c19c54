#pragma once

#include <string>
#include <vector>

namespace rigcast::bench {

// A Markdown table, padded so that it also reads well in a terminal.
class Table {
 public:
  explicit Table(std::vector<std::string> headings);

  void add(std::vector<std::string> cells);
  // To standard output, with a blank line after it.
  void print() const;

 private:
  std::vector<std::vector<std::string>> rows_;
};

// Three significant digits, and never an exponent.
std::string figure(double value);

// "3.1x", then the target, if there is one, and whether it is missed.
std::string at_least(double ratio, double target = 0);
std::string at_most(double ratio, double target);

}  // namespace rigcast::bench
