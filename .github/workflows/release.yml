# Makes the programs for the three systems and the VS Code extension from a tag, and puts them in a
# draft of a release. Each program also serves as the --runtime of standalone games for its system.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # An old Linux, so that the program runs with an old C library.
          - { os: ubuntu-22.04, name: linux-x86_64, program: rheum, link: "-Clink-arg=-Wl,--icf=all,-T,.ci/ship.ld" }
          - { os: macos-latest, name: macos-arm64, program: rheum }
          # The C runtime is linked in, so that players need no redistributable.
          - { os: windows-latest, name: windows-x86_64, program: rheum.exe, flags: -Ctarget-feature=+crt-static }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y pkg-config libasound2-dev libudev-dev
      - run: cargo rustc --locked --profile ship -p rheum --bin rheum -- ${{ matrix.link }}
        env:
          RUSTFLAGS: ${{ matrix.flags }}
      - name: Check its size, and the demo's goldens
        run: |
          test "$(wc -c < "target/ship/${{ matrix.program }}")" -le 20000000
          "target/ship/${{ matrix.program }}" test demo
      - name: Pack it with its licences
        run: |
          folder=rheum-${{ matrix.name }}
          mkdir "$folder"
          cp "target/ship/${{ matrix.program }}" assets/licences.txt README.md "$folder"
          if [ "$RUNNER_OS" = Windows ]; then 7z a "$folder.zip" "$folder"; else tar -czf "$folder.tar.gz" "$folder"; fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: rheum-${{ matrix.name }}.*

  extension:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm --prefix editor ci && npm --prefix editor run package
      - uses: actions/upload-artifact@v4
        with:
          name: extension
          path: editor/rheum.vsix

  draft:
    needs: [build, extension]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --notes "See CHANGELOG.md." rheum-* rheum.vsix
        env:
          GH_TOKEN: ${{ github.token }}
