# Grades a class on four runners. Copy this to .github/workflows/ in your PRIVATE clone, and commit
# the download and the export as class/submissions.zip and class/export.csv.
name: gradebook
on:
  workflow_dispatch:
    inputs:
      assignment: {required: true}
permissions:
  contents: read
env:
  ASSIGNMENT: ${{ inputs.assignment }}
jobs:
  shard:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - run: apt-get update -qq && apt-get install -y -qq make
      - uses: actions/checkout@v7
      - run: framework/tools/install-packages build data && make
      - run: >
          build/gradschool gradebook class/submissions.zip --assignment "$ASSIGNMENT"
          --roster class/export.csv --shard ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v7
        with: {name: "shard-${{ matrix.shard }}", path: gradebook}
  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -y -qq make
      - uses: actions/checkout@v7
      - run: framework/tools/install-packages build && make
      - uses: actions/download-artifact@v8
        with: {pattern: "shard-*", path: shards}
      - run: >
          build/gradschool gradebook class/submissions.zip --assignment "$ASSIGNMENT"
          --roster class/export.csv --merge shards/*
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with: {name: gradebook, path: gradebook}
