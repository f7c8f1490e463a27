#include "tests/harness/files.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace atwood::harness {

std::string ReadFile(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

std::vector<std::string> Lines(const std::string& text) {
  std::vector<std::string> lines = absl::StrSplit(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

Csv Csv::Parse(const std::string& text) {
  const std::vector<std::string> lines = Lines(text);
  Csv csv = {.names = absl::StrSplit(lines.at(0), ',')};
  for (size_t row = 1; row < lines.size(); ++row) {
    const std::vector<std::string> fields = absl::StrSplit(lines[row], ',');
    if (fields.size() != csv.names.size()) throw std::runtime_error("ragged row: " + lines[row]);
    for (size_t i = 0; i < fields.size(); ++i) {
      if (!absl::SimpleAtod(fields[i], &csv.columns[csv.names[i]].emplace_back())) {
        throw std::runtime_error("not a number: " + fields[i]);
      }
    }
  }
  return csv;
}

ScratchDirectory::ScratchDirectory() {
  if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

bool ScratchDirectory::empty() const { return std::filesystem::is_empty(path_); }

std::string ScratchDirectory::Write(const std::string& name, const std::string& contents) const {
  std::string path = path_ + "/" + name;
  std::ofstream(path, std::ios::binary) << contents;
  return path;
}

}  // namespace atwood::harness
