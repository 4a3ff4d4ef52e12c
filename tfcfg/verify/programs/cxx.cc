// Computes x * w + x with TensorFlow's C++ API, on the device that the argument names.

#include <cstdio>
#include <vector>

#include "tensorflow/cc/client/client_session.h"
#include "tensorflow/cc/ops/standard_ops.h"
#include "tensorflow/core/framework/tensor.h"
#include "tensorflow/core/public/session.h"

namespace tf = tensorflow;

static tf::Tensor Counting(float first) {
  tf::Tensor tensor(tf::DT_FLOAT, tf::TensorShape({2, 2}));
  for (int i = 0; i < 4; ++i) tensor.flat<float>()(i) = first + i;
  return tensor;
}

int main(int count, char** arguments) {
  tf::Scope root = tf::Scope::NewRootScope();
  tf::Scope placed = root.WithDevice(arguments[count - 1]);
  tf::ops::Placeholder x(root, tf::DT_FLOAT);
  tf::ops::Placeholder w(root, tf::DT_FLOAT);
  tf::ops::Add sum(placed, tf::ops::MatMul(placed, x, w), x);

  // The session's own default would move a kernel that the device lacks to the CPU.
  tf::ClientSession session(root, tf::SessionOptions());
  std::vector<tf::Tensor> results;
  auto status = session.Run({{x, Counting(1)}, {w, Counting(5)}}, {sum}, &results);
  if (!status.ok()) {
    std::fprintf(stderr, "error: %s\n", status.ToString().c_str());
    return 1;
  }
  auto y = results[0].flat<float>();
  std::printf("answer: %g %g %g %g\n", y(0), y(1), y(2), y(3));
}
