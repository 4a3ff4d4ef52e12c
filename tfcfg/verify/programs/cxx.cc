// Computes x * w + x with TensorFlow's C++ API, on the device that the argument names.

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

#include "tensorflow/cc/framework/scope.h"
#include "tensorflow/cc/ops/standard_ops.h"
#include "tensorflow/core/framework/graph.pb.h"
#include "tensorflow/core/framework/tensor.h"
#include "tensorflow/core/public/session.h"

namespace tf = tensorflow;

template <typename Status>
static void Check(const Status& status) {
  if (!status.ok()) {
    std::fprintf(stderr, "error: %s\n", status.ToString().c_str());
    std::exit(1);
  }
}

static tf::Tensor Counting(float first) {
  tf::Tensor tensor(tf::DT_FLOAT, tf::TensorShape({2, 2}));
  for (int i = 0; i < 4; ++i) tensor.flat<float>()(i) = first + i;
  return tensor;
}

int main(int count, char** arguments) {
  tf::Scope root = tf::Scope::NewRootScope();
  tf::Scope placed = root.WithDevice(arguments[count - 1]);
  tf::ops::Placeholder x(root.WithOpName("x"), tf::DT_FLOAT);
  tf::ops::Placeholder w(root.WithOpName("w"), tf::DT_FLOAT);
  tf::ops::Add(placed.WithOpName("y"), tf::ops::MatMul(placed, x, w), x);
  tf::GraphDef graph;
  Check(root.ToGraphDef(&graph));

  // ClientSession would be shorter, but the library that pywrap builds does not export it.
  std::unique_ptr<tf::Session> session(tf::NewSession(tf::SessionOptions()));
  if (!session) return 1;
  Check(session->Create(graph));
  std::vector<tf::Tensor> results;
  Check(session->Run({{"x", Counting(1)}, {"w", Counting(5)}}, {"y"}, {}, &results));
  auto y = results[0].flat<float>();
  std::printf("answer: %g %g %g %g\n", y(0), y(1), y(2), y(3));
}
