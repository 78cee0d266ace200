# For .github/workflows/. The folder of sweeps holds the pinned runs, so it has to outlive each job.
# GitHub drops a cache that is unused for seven days, hence twice a week. Prefer a self-hosted runner
# with a disk, and always use one for your own buildings.
name: BuiltBench sweep
on:
  schedule:
    - cron: "17 3 * * 1,4"
  workflow_dispatch:
concurrency: builtbench-sweep
jobs:
  sweep:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install -r requirements.txt # pins builtbench and each provider's package
      - uses: actions/cache/restore@v4
        with:
          path: sweeps
          key: sweeps-${{ github.run_id }}
          restore-keys: sweeps-
      - run: builtbench sweep sweep.toml --out sweeps --workers 2
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          BUILTBENCH_WEBHOOK: ${{ secrets.BUILTBENCH_WEBHOOK }}
      - if: always()
        run: cat sweeps/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/cache/save@v4
        with:
          path: sweeps
          key: sweeps-${{ github.run_id }}-${{ github.run_attempt }}
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: sweeps/report
