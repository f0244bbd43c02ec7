# Builds the packages for a version tag, tries each on its own platform, and attaches them to a draft release.
name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: .ci/run
        env:
          CHROMIUM: /usr/bin/google-chrome

  build:
    strategy:
      matrix:
        # The oldest images, so that the Linux builds need no recent glibc.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15-intel, macos-15, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: cargo xtask dist
      - name: Install and run both packages
        run: |
          cd "$(mktemp -d)"
          python -m pip install "$GITHUB_WORKSPACE"/dist/*.whl
          python -m hardrail check --text "Hello."
          npm install "$GITHUB_WORKSPACE"/dist/*.tgz
          npx hardrail check --text "Hello."
      - name: Collect the wheel and the addon
        run: |
          rm dist/*.tgz
          cp js/engine/*.node dist/
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/*

  release:
    needs: [test, build]
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Pack one npm tarball with every addon, and the sdist
        run: |
          mkdir -p js/engine
          mv dist/*.node js/engine/
          npm pack --pack-destination dist
          pipx run maturin sdist --out dist
      - if: github.ref_type == 'tag'
        run: gh release create "$GITHUB_REF_NAME" --draft --notes-file CHANGELOG.md dist/*
        env:
          GH_TOKEN: ${{ github.token }}
