/* Computes x * w + x with TensorFlow Lite's C API. The argument is the path of model.tflite. */

#include <stdio.h>

#include "tensorflow/lite/c/c_api.h"

#ifdef HAS_TFL_NAMES /* as the first releases of this API have */
#define TfLiteInterpreter TFL_Interpreter
#define TfLiteModelCreateFromFile TFL_NewModelFromFile
#define TfLiteInterpreterCreate TFL_NewInterpreter
#define TfLiteInterpreterAllocateTensors TFL_InterpreterAllocateTensors
#define TfLiteInterpreterGetInputTensor TFL_InterpreterGetInputTensor
#define TfLiteInterpreterGetOutputTensor TFL_InterpreterGetOutputTensor
#define TfLiteInterpreterInvoke TFL_InterpreterInvoke
#define TfLiteTensorCopyFromBuffer TFL_TensorCopyFromBuffer
#define TfLiteTensorCopyToBuffer TFL_TensorCopyToBuffer
#endif

int main(int count, char** arguments) {
  const float x[] = {1, 2, 3, 4};
  float y[4];
  TfLiteInterpreter* interpreter =
      TfLiteInterpreterCreate(TfLiteModelCreateFromFile(arguments[count - 1]), NULL);
  if (!interpreter || TfLiteInterpreterAllocateTensors(interpreter) ||
      TfLiteTensorCopyFromBuffer(TfLiteInterpreterGetInputTensor(interpreter, 0), x, sizeof x) ||
      TfLiteInterpreterInvoke(interpreter) ||
      TfLiteTensorCopyToBuffer(TfLiteInterpreterGetOutputTensor(interpreter, 0), y, sizeof y)) {
    fprintf(stderr, "error: the model did not run\n");
    return 1;
  }
  printf("answer: %g %g %g %g\n", y[0], y[1], y[2], y[3]);
  return 0;
}
