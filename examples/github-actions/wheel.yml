# For .github/workflows/ in a fork of TensorFlow that has a tfcfg.yaml.
name: Wheel

on: workflow_dispatch

permissions:
  contents: read

jobs:
  wheel:
    # A first build can outlast the six hours that GitHub's own runners allow.
    runs-on: [self-hosted, linux, x64]
    timeout-minutes: 1440
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: bazel-contrib/setup-bazel@0.15.0
        with:
          bazelisk-version: 1.x
      - name: Install tfcfg
        env:
          TFCFG_URL: ${{ vars.TFCFG_URL }}
        run: pip install "tfcfg @ $TFCFG_URL"
      - name: Build
        run: >-
          tfcfg build --matrix python.version=3.11,3.12
          --set 'cache.disk=~/.cache/tensorflow-results'
      - name: Keep the wheels, or the log of a failure
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist/
