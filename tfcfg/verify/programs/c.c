/* Computes x * w + x with TensorFlow's C API, on the device that the argument names. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tensorflow/c/c_api.h"

static TF_Graph* graph;
static TF_Status* status;
static const char* device;

static void check(void) {
  if (TF_GetCode(status) != TF_OK) {
    fprintf(stderr, "error: %s\n", TF_Message(status));
    exit(1);
  }
}

static TF_Output finish(TF_OperationDescription* description) {
  TF_Output output = {TF_FinishOperation(description, status), 0};
  check();
  return output;
}

static TF_Output placeholder(const char* name) {
  TF_OperationDescription* description = TF_NewOperation(graph, "Placeholder", name);
  TF_SetAttrType(description, "dtype", TF_FLOAT);
  return finish(description);
}

static TF_Output combine(const char* op, TF_Output left, TF_Output right) {
  TF_OperationDescription* description = TF_NewOperation(graph, op, op);
  TF_AddInput(description, left);
  TF_AddInput(description, right);
  TF_SetDevice(description, device);
  return finish(description);
}

static TF_Tensor* matrix(float a, float b, float c, float d) {
  const int64_t shape[] = {2, 2};
  const float values[] = {a, b, c, d};
  TF_Tensor* tensor = TF_AllocateTensor(TF_FLOAT, shape, 2, sizeof values);
  memcpy(TF_TensorData(tensor), values, sizeof values);
  return tensor;
}

int main(int count, char** arguments) {
  device = arguments[count - 1];
  graph = TF_NewGraph();
  status = TF_NewStatus();
  TF_Output inputs[] = {placeholder("x"), placeholder("w")};
  TF_Output sum = combine("Add", combine("MatMul", inputs[0], inputs[1]), inputs[0]);
  TF_Session* session = TF_NewSession(graph, TF_NewSessionOptions(), status);
  check();

  TF_Tensor* values[] = {matrix(1, 2, 3, 4), matrix(5, 6, 7, 8)};
  TF_Tensor* result;
  TF_SessionRun(session, NULL, inputs, values, 2, &sum, &result, 1, NULL, 0, NULL, status);
  check();
  const float* y = (const float*)TF_TensorData(result);
  printf("answer: %g %g %g %g\n", y[0], y[1], y[2], y[3]);
  TF_CloseSession(session, status);
  TF_DeleteSession(session, status);
  return 0;
}
