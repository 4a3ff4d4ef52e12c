// Computes x * w + x with TensorFlow Lite's C++ API. The argument is the path of model.tflite,
// which holds a FULLY_CONNECTED with the weights w, and an ADD.

#include <cstdio>
#include <memory>

#include "tensorflow/lite/interpreter.h"
#include "tensorflow/lite/kernels/register.h"
#include "tensorflow/lite/model.h"

static int Fail() {
  std::fprintf(stderr, "error: the model did not run\n");
  return 1;
}

int main(int count, char** arguments) {
  auto model = tflite::FlatBufferModel::BuildFromFile(arguments[count - 1]);
  tflite::ops::builtin::BuiltinOpResolver resolver;
  std::unique_ptr<tflite::Interpreter> interpreter;
  if (!model || tflite::InterpreterBuilder(*model, resolver)(&interpreter)) return Fail();
  if (interpreter->AllocateTensors()) return Fail();
  for (int i = 0; i < 4; ++i) interpreter->typed_input_tensor<float>(0)[i] = 1 + i;
  if (interpreter->Invoke()) return Fail();
  const float* y = interpreter->typed_output_tensor<float>(0);
  std::printf("answer: %g %g %g %g\n", y[0], y[1], y[2], y[3]);
}
