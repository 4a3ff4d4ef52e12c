# syntax=docker/dockerfile:1
# Builds the TensorFlow checkout that is the build context. README.md has the command.
FROM python:3.12-bookworm AS build

# Like ./configure, tfcfg looks for a Clang even where Bazel downloads its own.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends clang patchelf xxd \
    && rm -rf /var/lib/apt/lists/*
ADD --chmod=755 \
    https://github.com/bazelbuild/bazelisk/releases/download/v1.25.0/bazelisk-linux-amd64 \
    /usr/local/bin/bazel
RUN --mount=from=tfcfg,target=/tfcfg,rw pip install --no-cache-dir /tfcfg

# Bazel's hermetic Python refuses to run as root.
RUN useradd --create-home --uid 1000 builder
USER builder
COPY --from=tfcfg examples/docker/tfcfg.yaml /home/builder/tfcfg.yaml
COPY --chown=builder . /home/builder/tensorflow
WORKDIR /home/builder/tensorflow

# The cache mount holds Bazel's downloads and results, so a build that was stopped resumes.
RUN --mount=type=cache,target=/home/builder/.cache,uid=1000 \
    tfcfg build --file ../tfcfg.yaml --out ../dist

FROM scratch
COPY --from=build /home/builder/dist /
