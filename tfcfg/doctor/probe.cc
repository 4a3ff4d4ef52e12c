// The program that `doctor` builds and runs to try a compiler.
// Built against a new libstdc++, it needs symbols that older ones lack.

#include <atomic>
#include <condition_variable>
#include <vector>
#if __cplusplus >= 201703L
#include <optional>
#endif

int main(int count, char**) {
  std::vector<float> values(static_cast<unsigned>(count) * 64u, 1.0f);
  for (float& value : values) value = value * value + static_cast<float>(count);
  if (count > 1) {
    std::mutex mutex;
    std::unique_lock<std::mutex> lock(mutex);
    std::condition_variable().wait(lock);
  }
  return values.back() > 1.0f ? 0 : 1;
}
