name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      # Desktop VS Code needs a display, which a Linux runner lacks.
      - run: ${{ runner.os == 'Linux' && 'xvfb-run -a' || '' }} npm run test:desktop

  all:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    # As root on Debian, `npm test` installs Chromium, OpenSSH and MariaDB itself. The tests of
    # passwords and sudo mount file systems in a namespace of their own, which takes the privilege.
    container:
      image: node:22-bookworm
      options: --init --privileged --shm-size=1g
    steps:
      - uses: actions/checkout@v4
      # For code-server, PostgreSQL and MongoDB.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: npm test
      - run: npm run test:install
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-results
          path: test-results
