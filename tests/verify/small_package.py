"""A stand-in for `tensorflow/__init__.py`, with as much of the API as `verify --run` uses.

It loads the package's library and calls into it, so that the library's instructions do run.
"""

import contextlib
import ctypes
import glob
import os

float32 = "float32"

for _path in glob.glob(os.path.join(os.path.dirname(__file__), "libtensorflow_framework.so*")):
    ctypes.CDLL(_path)._ZN10tensorflow7ComputeEf(ctypes.c_float(1))


class Tensor:
    def __init__(self, compute):
        self.compute = compute

    def numpy(self):
        return self.compute({})


class Graph:
    def as_default(self):
        return contextlib.nullcontext()


class Session(contextlib.nullcontext):
    def __enter__(self):
        return self

    def run(self, tensor, feed_dict):
        return tensor.compute(feed_dict)


def device(name):
    if "gpu" in name and not os.environ.get("SMALL_PACKAGE_HAS_GPU"):
        raise ValueError("Cannot assign a device for operation MatMul")
    return contextlib.nullcontext()


def enable_eager_execution():
    pass


def constant(rows):
    return Tensor(lambda _feeds: rows)


def placeholder(_dtype):
    tensor = Tensor(lambda feeds: feeds[tensor])
    return tensor


def matmul(left, right):
    def compute(feeds):
        columns = list(zip(*right.compute(feeds), strict=True))
        return [[sum(map(float.__mul__, row, c)) for c in columns] for row in left.compute(feeds)]

    return Tensor(compute)


def add(left, right):
    def compute(feeds):
        pairs = zip(left.compute(feeds), right.compute(feeds), strict=True)
        return [list(map(float.__add__, *pair)) for pair in pairs]

    return Tensor(compute)
