# For .github/workflows/ in a repository that holds only tfcfg.yaml and your patches.
name: Wheel

on: workflow_dispatch

permissions:
  contents: read

jobs:
  wheel:
    runs-on: ubuntu-24.04
    timeout-minutes: 360
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: |
            3.11
            3.12
      - uses: bazel-contrib/setup-bazel@0.15.0
        with:
          bazelisk-version: 1.x
      - name: Install tfcfg
        env:
          TFCFG_URL: ${{ vars.TFCFG_URL }}
        run: pip install "tfcfg @ $TFCFG_URL"
      - name: Restore the results of the last run
        id: restore
        uses: actions/cache/restore@v4
        with:
          path: ~/.cache/tensorflow-results
          # A cache never changes, so each attempt saves its own, and starts from the newest.
          key: tensorflow-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: tensorflow-
      - name: Build
        # This step ends before the job does, which leaves time to save the cache.
        timeout-minutes: 320
        run: tfcfg build --matrix python.version=3.11,3.12
      - name: Save the results so far
        if: always()
        uses: actions/cache/save@v4
        with:
          path: ~/.cache/tensorflow-results
          key: ${{ steps.restore.outputs.cache-primary-key }}
      - name: Keep the wheels, or the log of a failure
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist/
