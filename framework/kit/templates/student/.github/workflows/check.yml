# Advice on each push. Marks come from the instructor's own copy of these checks.
name: check
on: [push, workflow_dispatch]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -y -qq make
      - uses: actions/checkout@v7
      - run: framework/tools/install-packages build data && make
      - run: build/gradschool grade . --disposable --format github --out "$GITHUB_STEP_SUMMARY"
