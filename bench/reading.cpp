// Reads a file once, and prints the seconds that took and the most kilobytes that it held.
// usage: restrap_reading FILE [COLUMN...]
// The first column is read as numbers and the rest as labels. With none, it is a feature matrix.
#include <chrono>
#include <fstream>
#include <iostream>

#include "data/table/table.hpp"

int main(int count, char** words) try {
  if (count < 2) throw std::runtime_error("usage: restrap_reading FILE [COLUMN...]");
  restrap::Request request;
  request.first_as_labels = request.all_numbers = count == 2;
  for (int index = 2; index < count; ++index) {
    request.uses.push_back({words[index], index == 2 ? restrap::Request::View::numbers
                                                     : restrap::Request::View::labels});
  }
  const auto start = std::chrono::steady_clock::now();
  restrap::load_table(restrap::File{words[1]}, request);
  std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  // getrusage would count the memory of the process that started this one.
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  status >> word;
  std::cout << ' ' << word << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
