# Tests every push on each system. A tag such as v3.0.0 also publishes a release.
name: Test and release

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        # A download runs on the system that built it and on later ones, so Linux's is pinned.
        system: [windows-latest, macos-latest, macos-15-intel, ubuntu-24.04]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      # Naming the folder adds the slow tests, but not those that need Wine or Debian's browsers.
      - run: python run.py test tests
      - run: python run.py package
      - uses: actions/upload-artifact@v6
        with:
          name: download-${{ matrix.system }}
          path: dist/Turnline-*.zip
          if-no-files-found: error

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install build .
      - run: python -m build --wheel
      - run: python bridge/download/add_ons.py "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "$GITHUB_REF_NAME" dist
      - uses: actions/download-artifact@v7
        with:
          pattern: download-*
          merge-multiple: true
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
