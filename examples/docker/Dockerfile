# syntax=docker/dockerfile:1
# Builds the recipe that is the build context. README.md has the command.
FROM python:3.12-bookworm AS build
ARG TARGETARCH

# Like ./configure, tfcfg looks for a Clang even where Bazel downloads its own.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends clang git patchelf xxd \
    && rm -rf /var/lib/apt/lists/*
ADD --chmod=755 \
    https://github.com/bazelbuild/bazelisk/releases/download/v1.25.0/bazelisk-linux-${TARGETARCH} \
    /usr/local/bin/bazel
RUN --mount=from=tfcfg,target=/tfcfg,rw pip install --no-cache-dir /tfcfg

# Bazel's hermetic Python refuses to run as root.
RUN useradd --create-home --uid 1000 builder
USER builder
COPY --chown=builder . /home/builder/recipe
WORKDIR /home/builder/recipe

# The checkout, Bazel's downloads and its results outlive this step, so a stopped build resumes.
RUN --mount=type=cache,target=/home/builder/.cache,uid=1000,sharing=locked \
    --mount=type=cache,target=/home/builder/recipe/.tfcfg,uid=1000,sharing=locked \
    tfcfg build

FROM scratch
COPY --from=build /home/builder/recipe/dist /
