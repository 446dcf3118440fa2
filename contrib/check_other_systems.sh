#!/bin/sh
# Runs clippy on the product and its tests as they compile for Windows and macOS. It needs Linux or another Unix, and
# the standard library of each target: `rustup target add x86_64-pc-windows-msvc aarch64-apple-darwin`.
# No C is compiled, and nothing is linked or run.
set -eu
cd "$(dirname "$0")/.."
[ $# -gt 0 ] || set -- x86_64-pc-windows-msvc aarch64-apple-darwin

# Build scripts compile C, which would need each system's headers. Clippy never reads the result, so this stands in
# for the compiler and the archiver, and leaves an empty file where a build script looks for a library.
folder=${CARGO_TARGET_DIR:-$PWD/target}
mkdir -p "$folder"
stand_in=$(cd "$folder" && pwd)/no-compiler
cat >"$stand_in" <<'END'
#!/bin/sh
for word; do
  case $word in *.a) : >"${word#-out:}" ;; esac
done
END
chmod +x "$stand_in"

for target; do
  env "CC_$target=$stand_in" "AR_$target=$stand_in" cargo clippy --locked --all-targets --target "$target" -- -D warnings
done
