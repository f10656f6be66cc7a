#!/usr/bin/env bash
# Shows that the same seeds give the same levels in debug and release, and on x86-64, aarch64 and
# wasm32. Exits with 1 if they do not.
#
# It needs an x86-64 Linux with node, qemu-aarch64, aarch64-linux-gnu-gcc, and a cargo on PATH that
# has the standard libraries of the three targets. Each variable below may be set from outside.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
crate=$root/.ci/digests

: "${CARGO_TARGET_DIR:=$root/target/platforms}"
: "${CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER:=aarch64-linux-gnu-gcc}"
: "${CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER:=qemu-aarch64}"
# Linked statically, so that qemu needs no libraries of the target.
: "${CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUSTFLAGS:=-C target-feature=+crt-static}"
export "${!CARGO_TARGET_@}"
wasm_runner="target.wasm32-unknown-unknown.runner = ['node', '$crate/run-wasm.mjs']"

cp "$root/Cargo.lock" "$crate"
# Inside the checkout, `.cargo/config.toml` lets a debug build keep the packs of an earlier one.
cd /

status=0
for build in x86_64-unknown-linux-gnu:{dev,release} {aarch64-unknown-linux-gnu,wasm32-unknown-unknown}:release; do
    digests=$(cargo run --quiet --manifest-path "$crate/Cargo.toml" --config "$wasm_runner" \
        --target "${build%:*}" --profile "${build#*:}")
    printf '%s\n%s\n\n' "$build" "$digests"
    [[ $digests == "${first:=$digests}" ]] || status=1
done
if ((status)); then echo "The digests differ."; else echo "The digests agree."; fi
exit "$status"
